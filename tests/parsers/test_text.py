import pytest

from companion.store import files


@pytest.mark.parametrize("end", ["", "\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "encoding"),
    [(name, "cp1252") for name in ("Zoë", "Éowyn", "João", "Þórr", "Ääkkönen")]
    + [(name, "cp1251") for name in ("Анна", "Ян", "Пётр")]
    + [("Zoë", encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le")],
)
def test_a_file_of_one_line_is_read_as_it_was_saved(tmp_path, name, encoding, end):
    (path := tmp_path / "settings.toml").write_bytes(f'me = "{name}"{end}'.encode(encoding))
    assert files.read(path) == {"me": name}
