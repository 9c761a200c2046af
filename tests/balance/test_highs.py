from concurrent.futures import ThreadPoolExecutor

import highspy
import pytest

from rpsls.balance.budget import UNLIMITED
from rpsls.balance.highs import Column, Infeasible, Program, Row, Unsolved
from rpsls.balance.report import report
from tests.balance.games import random_game, reviewed


def test_a_program_may_have_used_highs_with_its_own_thread_count():
    def program():
        solver = highspy.Highs()
        solver.setOptionValue("output_flag", False)
        solver.setOptionValue("threads", 3)
        solver.addVar(0, 1)
        assert solver.run() == highspy.HighsStatus.kOk
        return report(reviewed(random_game(5, seed=1)))

    # HiGHS keeps the count for each thread, so a new one has none from earlier tests.
    with ThreadPoolExecutor(1) as fresh:
        found = fresh.submit(program).result()
    assert (found.repair.status, found.skipped) == ("found", [])


@pytest.mark.parametrize(
    ("program", "options", "failure"),
    [
        (Program([Column(1, 1, [0], [1])], [Row(2)]), {}, Infeasible),
        (Program([Column(-1, float("inf"), [0], [1])], [Row(0, at_least=True)]), {}, Unsolved),
        (Program([Column(1, 1, [0], [1])], [Row(1)]), {"no_such_option": 1}, Unsolved),
    ],
)
def test_a_failure_is_not_taken_for_a_lack_of_time(program, options, failure):
    with pytest.raises(failure):
        program.solve(UNLIMITED, options)
