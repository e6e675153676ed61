"""No file of a folder is passed over in silence."""

from tagger.cli.app import run


def test_a_folder_is_tagged_whole_but_for_what_a_warning_names(tmp_path, capfd):
    (folder := tmp_path / "texts").mkdir()
    wanted = ["license_plates.txt", "meeting.md", "readme_first_draft.txt", "changelog-2024.txt"]
    skipped = ["LICENSE", "README.md", "scan.pdf", ".draft.txt"]
    for number, name in enumerate(wanted + skipped):
        (folder / name).write_text(f"Room {number} is free.")
    (folder / "gone.txt").symlink_to("nowhere")
    (folder / "linked").symlink_to(tmp_path)
    assert run(["tag", "--rule", "N=[0-9]", "-i", str(folder), "--quiet"]) == 0
    out, err = capfd.readouterr()
    assert sorted(filter(str.isdigit, out)) == list("0123")
    assert all(err.count(name) == 1 for name in [*skipped, "gone.txt", "linked"])
    assert not any(name in err for name in wanted)
