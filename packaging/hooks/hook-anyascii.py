"""anyascii reads its tables as package data, which no import leads to."""

from PyInstaller.utils.hooks import collect_data_files

datas = collect_data_files("anyascii")
hiddenimports = ["anyascii._data"]
