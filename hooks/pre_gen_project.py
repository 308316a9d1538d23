"""A second guard behind extension.py: never render over existing files."""

import os
import sys

if os.listdir():
    sys.exit(f"{os.getcwd()} is not empty. Nothing was installed.")
