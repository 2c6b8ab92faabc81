from tests.program import append

DUEL = ("Ann rolls 94 (1-100)", "Bob rolls 41 (1-100)") * 2


def test_the_tray_writes_a_report_and_opens_it_but_never_over_a_log(qtbot, start, log, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("PySide6.QtGui.QDesktopServices.openUrl", opened.append)
    daemon = start(*DUEL)
    daemon.do("audit")
    dialog = daemon.auditing
    dialog.write(log)
    qtbot.waitUntil(lambda: "may be a log" in dialog.outcome.text())
    append(other := tmp_path / "bob.txt", *DUEL)
    dialog.logs.append(other)
    dialog.write(tmp_path / "report.html")
    qtbot.waitUntil(lambda: bool(opened))
    assert "Ann wins!" in (tmp_path / "report.html").read_text("utf-8")
    assert opened[0].toLocalFile().endswith("report.html")
    dialog.close()
