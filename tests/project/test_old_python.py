"""A Python that is too old gets one clear line from every script."""

from tests.support import HOOKS, RepoTest

AS_PYTHON_38 = "import runpy, sys; sys.version_info = (3, 8, 18); runpy.run_path(sys.argv[1], run_name='__main__')"


class TooOld(RepoTest):
    opt_ins = None

    def test_each_script_says_so_and_only_those_that_guard_block(self):
        for script in HOOKS.glob("*.py"):
            with self.subTest(script.name):
                done = self.repo.run("python3", "-c", AS_PYTHON_38, script)
                self.assertRegex(done.stderr, rf"^{script.name} needs Python 3\.9 or later[^\n]*\n$")
                self.assertEqual(done.returncode == 2, script.stem in ("guard", "redact", "doctor", "install"))
