"""Random programs give the same results as in TensorFlow in each form of control flow."""

import pytest
import tfgopt
from control_flow import v1_ops
from random_programs import draw
from search_settings import SCALE, SEED

# Programs with shapes that a short search seldom draws.
FIXED_SEEDS = ["h.20", "h.22", "h.59", "h.153", "j.89", "k.70", "k.372", "k.538", "q.676"]
SEEDS = [*FIXED_SEEDS, *(f"{SEED}.{index}" for index in range(40 * SCALE))]


@pytest.fixture(scope="module", params=SEEDS)
def program(request):
    return draw(request.param)


def optimize(program, **options):
    return tfgopt.optimize(program.graph_def, outputs=program.outputs, **options)


def test_functional(program):
    after = optimize(program, control_flow="functional")
    program.assert_agrees(after)
    if v1_ops(after) and program.has_effects:
        # A loop whose outputs run different effects has no functional form.
        program = program.fetched_together()
        after = optimize(program, control_flow="functional")
        program.assert_agrees(after)
    assert not v1_ops(after)


def test_lowered(program):
    program.assert_agrees(optimize(program, control_flow="v1"))


def test_functionalized_and_lowered_again(program):
    functional = optimize(program, control_flow="functional")
    program.assert_agrees(tfgopt.optimize(functional, outputs=program.outputs, control_flow="v1"))


def test_kept(program):
    program.assert_agrees(optimize(program, control_flow="keep"))
