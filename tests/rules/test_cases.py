import os
import shlex
import subprocess
import sys

import pytest


@pytest.mark.parametrize("folder", ["cases", "role-cases", "vote-cases"])
def test_every_shared_case_gives_its_expected_log(shared, folder):
    command = shlex.join([sys.executable, "-m", "assistant"])
    done = subprocess.run(
        [sys.executable, str(shared / "tools" / "check-cases"), str(shared / folder)],
        env={**os.environ, "MAFIAMOD": command},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "cases right" in done.stdout
