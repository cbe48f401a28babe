"""What the bundled Python runs."""

import sys

from code_kit.__main__ import main

if __name__ == "__main__":
    sys.executable = sys.orig_argv[0]  # Even an isolated Python takes it from PYTHONEXECUTABLE.
    main()
