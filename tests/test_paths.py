"""Paths as other systems give them."""

import ntpath
import os
import types

from stop_hook import files


def test_on_macos_a_path_takes_the_letter_case_that_is_stored(tmp_path, monkeypatch):
    (tmp_path / "Src").mkdir()
    (tmp_path / "Src/Pay.py").touch()
    stored = {str(path).lower() for path in [tmp_path, *tmp_path.rglob("*")]}
    monkeypatch.setattr(files.sys, "platform", "darwin")
    monkeypatch.setattr(os.path, "lexists", lambda path: path.lower() in stored)
    assert files.real(f"{tmp_path}/src/PAY.py") == f"{tmp_path}/Src/Pay.py"
    assert files.real(f"{tmp_path}/src/New.py") == f"{tmp_path}/Src/New.py"


def test_on_windows_a_path_on_another_drive_stays_absolute(monkeypatch):
    monkeypatch.setattr(files, "os", types.SimpleNamespace(path=ntpath, sep="\\"))
    assert files.relative(r"C:\repo\src\a.py", r"C:\repo") == "src/a.py"
    assert files.relative(r"C:\other\a.py", r"C:\repo") == "../other/a.py"
    assert files.relative(r"D:\work\a.py", r"C:\repo") == "D:/work/a.py"
