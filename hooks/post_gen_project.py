"""Hands the render, which is the working directory, to the installer."""

import json
import os
import sys

if __name__ == "__main__":
    request = json.loads(r"""{{ installer_request() | tojson }}""")
    sys.dont_write_bytecode = True
    sys.path[:0] = [
        os.path.join(request["template"], "hooks"),
        os.path.abspath(os.path.join(".claude", "hooks")),
    ]
    from installer.main import main

    sys.exit(main(request))
