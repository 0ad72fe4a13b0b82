// The ops of tfg that get a Python class.

include "TFG/TFGOps.td"
include "TFG/TFGFunctionalOps.td"
include "TFG/TFGRegionOps.td"
