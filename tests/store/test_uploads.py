import os
import tempfile
from pathlib import Path

from sitr.store.uploads import new_parcel, parcel_of, process_folder, sweep_temporary_files


def test_a_sweep_takes_only_the_uploads_that_nobody_claimed(sitr_home):
    with process_folder() as uploads:
        old, fresh = new_parcel(uploads, "sara"), new_parcel(uploads, "sara")
        os.utime(old, (0, 0))
        sweep_temporary_files()
        assert (old.exists(), fresh.exists()) == (False, True)
        assert Path(tempfile.mkdtemp()).parent == uploads
    assert not list((sitr_home / "uploads").iterdir())


def test_only_a_file_inside_a_parcel_is_an_upload(sitr_home):
    with process_folder() as uploads:
        parcel = new_parcel(uploads, "sara")
        assert parcel_of(parcel / "parcel-x" / "a.csv") == parcel
        for path in (parcel, uploads / "a.csv", parcel / "../../../../key", Path("a\0b")):
            assert parcel_of(path) is None
