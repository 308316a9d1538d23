repos:
  - repo: local
    hooks:
      - id: mistakes
        name: known mistakes (.claude/mistakes.md)
        # Passes where the script is absent, as when .claude/ is git-ignored.
        entry: >-
          sh -c 's=.claude/hooks/mistakes.py; test -f $s || exit 0;
          for p in /usr/bin/python3 python3 python py; do
          command -v $p >/dev/null || continue;
          $p -I -S -X utf8 $s check --pre-commit -- "$@"; r=$?;
          test $r -gt 2 || exit $r; done;
          echo "Not checked: no Python 3.9+ was found."' --
        language: system
        # Not the commit message, which is the file at the commit-msg stage.
        files: ^(?!(.*/)?\.git/)
        require_serial: true
        verbose: true
