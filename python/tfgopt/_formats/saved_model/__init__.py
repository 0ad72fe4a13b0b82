"""Reads and writes all that surrounds the graph in a SavedModel or MetaGraph.

Importing these modules loads protobuf, so a plain graph never comes here.
"""
