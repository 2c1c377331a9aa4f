import numpy as np
import pytest

from segcut.io.annotations import read_dataset


@pytest.mark.parametrize(
    "row",
    [
        "# boxes\n\n  0\t0.3  0.4 0.4 0.6 \n\n",
        "class x y w h\r\n0 .3 4e-1 .4 .6",
        "0,0.3,0.4,0.4,0.6",
        "0, 0.3, 0.4, 0.4, 0.6",
        "0;0,3;0,4;0,4;0,6",
        "0 0,3 0,4 0,4 0,6 0,93",
        "0 0.1 0.1 0.5 0.1 0.5 0.7 0.1 0.7",
    ],
)
def test_spellings_of_a_row(sets, row):
    sets.images("a.JPG")
    sets.file("A.txt", row)
    (entry,) = read_dataset(sets.root).entries
    assert (entry.problem, sets.pixel_boxes(entry)) == (None, sets.boxes[:1])


def test_bad_rows_and_confidences_stay(sets):
    sets.images("a.jpg")
    file = sets.file("a.txt", "3 0.3 0.4 0.4 0.6 0.93\n1 18 16 24 24\n1 0.5 0.5\n")
    dataset = read_dataset(file)
    problems = [target.problem for target in dataset.entries[0].targets]
    assert "no fraction" in problems[1]
    assert "four numbers" in problems[2]
    notes = sets.write(dataset, output := sets.out / "b.txt", [sets.masks[0], None, None])
    assert "3 parts" in notes[0]
    first, *rest = output.read_text().splitlines()
    numbers = np.array(first.split(), float)
    assert (numbers[0], numbers[-1], len(numbers) % 2) == (3, 0.93, 0)
    assert rest == ["1 18 16 24 24", "1 0.5 0.5"]


@pytest.mark.parametrize("text", ["no boxes here", "0 .5 .5 .2 .2\nlost row"])
def test_text_among_the_rows_is_reported(sets, text):
    sets.images("a.jpg")
    assert read_dataset(sets.file("a.txt", text)).entries[0].targets[-1].problem


def test_a_label_file_for_two_images_is_reported(sets):
    sets.images("a.jpg", "a.png")
    sets.file("a.txt", sets.yolo_text)
    assert "could be" in read_dataset(sets.root).entries[0].problem


def test_key_points_are_refused(sets):
    sets.make("yolo")
    sets.file("data.yaml", "path: .\nkpt_shape: [17, 3]\n")
    with pytest.raises(ValueError, match="key points"):
        read_dataset(sets.root)


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("nc: 2\nnames: ['yes', 'no']\n", "no"),
        ("names:\n  0: cat\n  1: hot dog  # sausage\n", "hot dog"),
        ("names: [cat\n", "1"),
        ("lr0: 0.01\n", "1"),
    ],
)
def test_class_names_from_a_yaml_file(sets, text, label):
    sets.images("images/train/a.jpg")
    sets.file("labels/train/a.txt", "1 .5 .5 .2 .2\n")
    sets.file("data.yaml", text)
    assert read_dataset(sets.root).entries[0].targets[0].label == label
