"""A second handler beside ours, which logs each event and what it depends on.

Usage: record.py LOG PROJECT
"""

import json
import sys
from pathlib import Path

WRITTEN = ("a.py", "b.py", "maths.py", "a.sql", "notes.txt")

if __name__ == "__main__":
    log, root = map(Path, sys.argv[1:])
    payload = json.load(sys.stdin)
    present = [root / name for name in WRITTEN if (root / name).exists()]
    row = {"payload": payload, "files": {x.name: x.read_text() for x in present}}
    if payload.get("transcript_path"):
        if "turn_id" in payload and payload["hook_event_name"] == "PostToolUse":
            lines = Path(payload["transcript_path"]).read_text().splitlines()
            row["transcript"] = [x for x in lines if '"exit_code"' in x][-1:]
        payload["transcript_path"] = "/transcript"
    with log.open("a") as file:
        print(
            json.dumps(row)
            .replace(str(root), "/repo")
            .replace(root.as_uri(), "file:///repo"),
            file=file,
        )
