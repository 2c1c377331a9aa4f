import pytest

from segcut.io.annotations import detect_format, read_dataset


def entries(sets, *names):
    file = sets.file("set.json", sets.coco_document(names))
    return read_dataset(file, images=sets.root / "pictures").entries


def test_photographs_have_no_format(sets):
    sets.images("a.jpg")
    sets.file("a.jpg.segcut.json", {"shapes": []})
    sets.file("a.json", {"title": "a"})
    sets.file("a.txt", "2 dogs on a beach")
    sets.file("a.xml", "<xmp/>")
    sets.file("prices.csv", "file,price\na.jpg,3")
    sets.file("earlier/labels/a.txt", sets.yolo_text)
    assert detect_format(sets.root) is None
    with pytest.raises(ValueError, match="holds no annotations"):
        read_dataset(sets.root)


def test_ambiguous_sources(sets):
    sets.make("voc")
    sets.make("coco")
    with pytest.raises(ValueError, match=r"coco \(instances.json\) and voc \(a.xml\)"):
        detect_format(sets.root)
    assert read_dataset(sets.root, format="voc").format == "voc"
    sets.file("other.json", sets.coco_document())
    with pytest.raises(ValueError, match="more than one COCO file"):
        read_dataset(sets.root, format="coco")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", "[" * 200_000, "nested too deeply"),
        ("a.json", '{"images": [', "not valid JSON"),
        ("a.json", "[]", 'list of "images"'),
        ("a.xml", "<annotation>", "not valid XML"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY b "c"><!ENTITY d "&b;&b;">]><a>&d;</a>', "entity b"),
        ("a.xml", "<html/>", "no voc annotations"),
        ("a.csv", "a,b\n1,2", "must name the columns"),
        ("a.csv", 'id,x,y,w,h\n"a,1,2,3,4\nb,1,2,3,4', "line 2 has a stray quote"),
    ],
    ids=range(8),
)
def test_unusable_files(sets, name, content, message):
    with pytest.raises(ValueError, match=f"{name}.*{message}"):
        read_dataset(sets.file(name, content))


def test_bad_arguments(sets):
    source, _ = sets.make("coco")
    with pytest.raises(ValueError, match="format must be one of"):
        read_dataset(source, format="kitti")
    with pytest.raises(ValueError, match="images must be a folder"):
        read_dataset(source, images=source / "none")
    with pytest.raises(ValueError, match="No such file"):
        detect_format(source / "none")


@pytest.mark.parametrize(
    "name",
    [
        "day/é.jpg",
        "day\\é.jpg",
        "DAY/E\u0301.JPG",
        "./day/é",
        "D:\\work\\day\\é.jpg",
        "\\\\server\\share\\day\\é.jpg",
        "/home/someone/day/é.jpg",
        "../pictures/day/é.jpg",
    ],
)
def test_spellings_of_a_path(sets, name):
    sets.images("pictures/day/é.jpg", "pictures/é.jpg")
    assert entries(sets, name)[0].image == sets.root / "pictures/day/é.jpg"


def test_no_name_leads_outside(sets):
    sets.images("pictures/day/a.jpg", "private.jpg")
    names = "../private.jpg", "day/../../private.jpg", str(sets.root / "private.jpg"), "..", "\0", 3
    for entry in entries(sets, *names):
        assert entry.problem
        assert not entry.image.exists()


def test_another_image_of_the_same_name_is_not_taken(sets):
    sets.images("pictures/day/b.jpg", "pictures/a.jpg", "pictures/a.png")
    found = entries(sets, "day/a.jpg", "a", "C:/one/a.png", "C:/two/a.png", "a.jpg", "a.jpg")
    assert [bool(entry.problem) for entry in found] == [True, True, False, True, False, False]
    assert len({entry.name for entry in found}) == 6


@pytest.mark.parametrize(
    ("labels", "images"),
    [("labels/{}", "images/{}"), ("{}/labels", "{}/images"), ("{}", "{}")],
)
def test_splits(sets, labels, images):
    for split in "train", "val":
        sets.file(f"{labels.format(split)}/a.txt", sets.yolo_text)
        sets.images(f"{images.format(split)}/a.png")
    expected = [sets.root / images.format(split) / "a.png" for split in ("train", "val")]
    for folder in None, sets.root / images.partition("{}")[0]:
        dataset = read_dataset(sets.root, images=folder)
        assert [entry.image for entry in dataset.entries] == expected
    assert dataset.outputs(sets.out)[1] == sets.out / labels.format("val") / "a.txt"
