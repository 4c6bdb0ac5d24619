import os
import tempfile
from pathlib import Path

from sitr.store.uploads import (
    new_upload_folder,
    process_folder,
    sweep_temporary_files,
    upload_folder_of,
)


def test_a_sweep_takes_only_the_uploads_that_nobody_claimed(sitr_home):
    with process_folder() as uploads:
        old, fresh = new_upload_folder(uploads, "sara"), new_upload_folder(uploads, "sara")
        os.utime(old, (0, 0))
        sweep_temporary_files()
        assert (old.exists(), fresh.exists()) == (False, True)
        assert Path(tempfile.mkdtemp()).parent == uploads
    assert not list((sitr_home / "uploads").iterdir())


def test_only_a_file_inside_an_upload_folder_is_an_upload(sitr_home):
    with process_folder() as uploads:
        folder = new_upload_folder(uploads, "sara")
        assert upload_folder_of(folder / "upload-x" / "a.csv") == folder
        for path in (folder, uploads / "a.csv", folder / "../../../../key", Path("a\0b")):
            assert upload_folder_of(path) is None
