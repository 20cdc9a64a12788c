import subprocess
import sys

import pytest

from support.processes import assert_all_end, process_in, starts_sleeper
from tribit.engine.processes.group import run

pytestmark = pytest.mark.windows


def test_a_program_that_leaves_a_child_behind_is_not_waited_for(tmp_path):
    code = starts_sleeper(tmp_path / "pid") + "; print('out', flush=True); sys.exit('err')"
    done = run([sys.executable, "-S", "-c", code], 600)
    assert (done.returncode, done.stdout) == (1, "out\nerr\n")
    assert_all_end(process_in(tmp_path / "pid"))


@pytest.mark.slow
def test_a_program_that_takes_too_long_is_ended_with_its_children(tmp_path):
    code = starts_sleeper(tmp_path / "pid", "start_new_session=True")
    with pytest.raises(subprocess.TimeoutExpired):
        run([sys.executable, "-S", "-c", f"{code}; import time; time.sleep(600)"], 3)
    assert_all_end(process_in(tmp_path / "pid"))
