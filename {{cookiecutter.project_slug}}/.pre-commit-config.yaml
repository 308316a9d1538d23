repos:
  - repo: local
    hooks:
      - id: mistakes
        name: known mistakes (.claude/mistakes.md)
        # Git supplies the shell, also on Windows. Passes if .claude is absent.
        entry: |-
          git -c 'alias.try=!cd "./$GIT_PREFIX"; test ! -f "$1" || sh'
          try .claude/hooks/mistakes.run check --pre-commit --
        language: system
        # Not the commit message, which is the file at the commit-msg stage.
        files: ^(?!(.*/)?\.git/)
        require_serial: true
        verbose: true
