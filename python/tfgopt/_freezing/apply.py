"""Optimizes a graph as a `FreezingPlan` says, and makes the plan's MetaGraph describe it."""

from collections.abc import Sequence

from tfgopt._formats import schema
from tfgopt._formats.saved_model import copied_files, fields, saver, signatures
from tfgopt._formats.saved_model.meta_graph import FrozenState
from tfgopt._formats.saved_model.variables import Resource, State, read_state
from tfgopt._formatting import format_names
from tfgopt._freezing import user_collections
from tfgopt._freezing.plan import FreezingPlan, Strategy
from tfgopt._graph import Graph
from tfgopt._names import node_name, tensor_name


def apply_plan(graph: Graph, plan: FreezingPlan) -> tuple[tuple[str, ...], list[str]]:
    """Changes `graph` and `plan.meta_graph`. Returns the outputs, and notes on the result."""
    application = _Application(graph, plan)
    match plan.strategy:
        case Strategy.FREEZE:
            application.freeze()
        case Strategy.KEEP_SAVER:
            application.keep_saver()
        case Strategy.KEEP_OBJECTS:
            application.keep_objects()
    return application.outputs, application.notes + copied_files.describe_omissions(plan.meta_graph)


class _Application:
    def __init__(self, graph: Graph, plan: FreezingPlan) -> None:
        self.graph, self.plan = graph, plan
        self.meta_graph, self.proto = plan.meta_graph, plan.meta_graph.proto
        self.assets = self.meta_graph.find_asset_tensors()
        self.outputs = plan.options.outputs
        self.notes: list[str] = []
        #: The entries of the user's collections that are kept besides the outputs.
        self.collection_fetches = user_collections.choose_fetches(graph, plan)

    def keep_objects(self) -> None:
        objects = self.proto.object_graph_def
        exported = [entry.key for entry in objects.concrete_functions]
        exported += [entry.key for entry in self.proto.meta_info_def.function_aliases]
        # Custom gradients capture tensors from inside the functions that they differentiate.
        captures = [node.captured_tensor for node in objects.nodes]
        exported += [f"{c.concrete_function}:{node_name(c.name)}" for c in captures if c.name]
        self.graph.native.keep_interface(exported)
        self.graph.optimize(self.plan.options._replace(outputs=()))

    def keep_saver(self) -> None:
        fetches = fields.find_saver_fetches(self.proto, self.meta_graph.path)
        for key, signature in schema.as_dict(self.proto.signature_def).items():
            if key in fields.LOADER_SIGNATURES:
                fetches += [
                    f"^{node_name(n)}" for n in signatures.list_tensor_names(signature.outputs)
                ]
        self._optimize(fetches, [self.proto.saver_def.filename_tensor_name])

    def freeze(self) -> None:
        plan, meta_graph, checkpoint = self.plan, self.meta_graph, self.meta_graph.checkpoint
        if checkpoint:
            self.graph.attach_values(
                (v.id, *checkpoint.read(*plan.values[v.id][0]).to_proto()) for v in plan.frozen
            )
        self.proto.ClearField("saver_def")
        if any(entry.key == fields.TRAIN_OP_SIGNATURE for entry in self.proto.signature_def):
            self.notes.append("the train op is dropped; --keep-variables keeps it")
        public = [e for e in self.proto.signature_def if e.key not in fields.LOADER_SIGNATURES]
        schema.retain(self.proto.signature_def, public)
        initializers = self._find_local_initializers() if checkpoint and not plan.init_op else []
        after = self._optimize([f"^{node}" for node in initializers], [])
        if not plan.init_op and (checkpoint or meta_graph.is_saved_model):
            initializers += self._choose_table_initializers(after.other_effects)
        if initializers:
            meta_graph.extra_nodes += saver.add_init_op(self.graph, self.proto, initializers)

        restored = [resource for resource in after.resources if resource.id in plan.values]
        reasons = {resource.id: "it is in the checkpoint" for resource in restored}
        frozen_state = FrozenState(restored, plan.values, checkpoint, meta_graph.extra_nodes)
        if checkpoint:
            nodes, meta_graph.checkpoint = saver.add_saver(
                self.graph, self.proto, restored, plan.values, checkpoint
            )
            meta_graph.extra_nodes += nodes
            if not plan.options.keep_variables:
                reasons |= self._explain([r for r in after.resources if r.is_variable])
        has_other_roots = bool(initializers or self.assets or after.other_effects or plan.init_op)
        meta_graph.state_policy = meta_graph.state_policy._replace(
            has_other_roots=has_other_roots or bool(self.collection_fetches),
            reasons=reasons,
            frozen_state=None if plan.options.keep_variables else frozen_state,
        )

    def _find_local_initializers(self) -> list[str]:
        """Returns the initializers of the live local variables, which are in no checkpoint."""
        live = {resource.node for resource in self.plan.live if not resource.tensors}
        local = fields.find_variables(self.proto, fields.LOCAL_VARIABLES, self.meta_graph.path)
        return [node_name(v.initializer_name) for v in local if node_name(v.variable_name) in live]

    def _choose_table_initializers(self, effects: list[str]) -> list[str]:
        """Returns those of `effects` that need no input, and touch no table that is saved."""

        def can_run(nodes: list[str]) -> bool:
            state = read_state(self.graph, self.proto, nodes, self.assets)
            return not state.needed_inputs and not any(
                r.live and r.kind == "table" and r.id in self.plan.values for r in state.resources
            )

        return effects if not effects or can_run(effects) else [e for e in effects if can_run([e])]

    def _optimize(self, fetches: list[str], feeds: list[str]) -> State:
        """Runs the passes, keeping `fetches` and `feeds` too. Returns the state that is left."""
        plan, proto, options = self.plan, self.proto, self.plan.options
        inputs = signatures.list_tensor_names(signatures.get_inputs(proto))
        if options.inputs or (plan.needs_new_signature and len(signatures.get_public(proto)) > 1):
            inputs = []
        taken = set(map(tensor_name, [*options.inputs, *dict(options.constant_inputs)]))
        kept = [n for n in [*inputs, *self.assets, *feeds] if n and tensor_name(n) not in taken]
        fetches = [*options.outputs, *fetches, *([f"^{plan.init_op}"] if plan.init_op else [])]
        fetches += self.collection_fetches
        sinks = self.graph.optimize(
            options._replace(outputs=tuple(fetches), kept_inputs=tuple(kept))
        )
        self.outputs = options.outputs or tuple(sinks)

        if plan.needs_new_signature:
            inputs += options.inputs
            needed = read_state(self.graph, proto, options.outputs, inputs).needed_inputs
            assets = set(map(node_name, self.assets))
            inputs += [name for name in needed if name not in assets]
            if len(keys := list(signatures.get_public(proto))) > 1:
                self.notes.append(f"one signature replaces {format_names(keys)}")
            signatures.replace_all(proto, self.graph, inputs, options.outputs)
        elif options.input_shapes:
            signatures.refine_shapes(proto, self.graph, dict(options.input_shapes))
        if self.meta_graph.has_objects:
            self._drop_objects()
        del proto.meta_info_def.function_aliases[:]
        table_initializers = fields.get_collection(proto, fields.TABLE_INITIALIZERS)
        alive = {*self.graph.describe_nodes(map(node_name, table_initializers.node_list.value))}
        alive.update(map(node_name, [*fetches, *kept, *options.inputs]))
        entries = fields.list_user_entries(proto)
        fields.prune_collections(proto, alive, plan.strategy is Strategy.KEEP_SAVER)
        self.notes += user_collections.describe_dropped(entries, fields.list_user_entries(proto))
        fields.set_init_op(proto, plan.init_op)
        return read_state(self.graph, proto, fetches)

    def _drop_objects(self) -> None:
        self.proto.ClearField("object_graph_def")
        advice = (
            "it needs the model's inputs and signatures unchanged"
            if self.plan.options.keep_variables
            else "--keep-variables keeps it"
        )
        self.notes.append(
            f"the Python object graph is dropped, so only signatures can be called; {advice}"
        )
        if any(signature.defaults for signature in signatures.get_public(self.proto).values()):
            self.notes.append(
                "without the object graph, tf.saved_model.load needs a value for each input "
                "that has a default"
            )

    def _explain(self, variables: Sequence[Resource]) -> dict[str, str]:
        """Notes why `variables` are not frozen, and returns each one's reason by its id."""
        interface = set(map(node_name, [*self.meta_graph.find_inputs(), *self.outputs]))

        def explain(variable: Resource) -> str:
            if variable.writer:
                return f"{variable.writer} may write it"
            if variable.node in interface:
                return "it is itself an input or output"
            if variable.id not in self.plan.values:
                return "the saver does not restore it"
            return (
                self.plan.size_limit_reason
                or "it shares a function with a variable that stays, or holds a variant"
            )

        reasons = {variable.id: explain(variable) for variable in variables}
        by_kind: dict[str, list[Resource]] = {}
        for variable in variables:
            by_kind.setdefault("" if variable.writer else reasons[variable.id], []).append(variable)
        for first, *others in by_kind.values():
            more = f", and so do {len(others)} more" if others else ""
            self.notes.append(f"'{first.node}' stays a variable{more}: {reasons[first.id]}")
        return reasons
