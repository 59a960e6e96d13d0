import pytest

from enactive.data.labels import read_labels

CLEAN = {"level_door": [True, False, False], "key": [False, True, False]}


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "labels.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return {name: shown.tolist() for name, shown in read_labels(path).labels.items()}

    return read


SAME_TABLE = {
    "clean": "level_door,key\n1,0\n0,1\n0,0\n",
    "semicolons and decimal commas": "level_door;key\n1,0;0,0\n0,0;1,00\n0;0",
    "tabs": "level_door\tkey\n1\t0\n0\t1\n0\t0\n",
    "byte-order mark and CRLF": "\ufefflevel_door,key\r\n1,0\r\n0,1\r\n0,0\r\n",
    "old Mac line ends": "level_door,key\r1,0\r0,1\r0,0\r",
    "case, spaces and quotes": '"Level Door", "KEY" \n"1", 0\n0 ,1.0\n0,0\n',
    "words": "level_door,key\nTRUE,FALSE\nno,Yes\nfalse,NO\n",
    "empty rows and columns": "\n,,,\n,level_door,key,\n,1,0,\n,,,\n\n,0,1,\n,0,0,\n,,,\n",
    "titles": "Labels, by Ann;\nVersion 2;\n;\nlevel_door;key\n1;0\n0;1\n0;0\n",
    "many titles over tabs": "A\nB\nC\nD\nE\nlevel_door\tkey\n1\t0\n0\t1\n0\t0\n",
    "Excel's separator line": "sep=;\nlevel_door;key\n1;0\n0;1\n0;0\n",
    "numpy.savetxt": "# level_door,key\n1.00e+00,0.00e+00\n0.00e+00,1.00e+00\n0.00e+00,0.00e+00\n",
    "file names and remarks": "file,level_door,key,remarks\na.png,1,0,dim\nb.png,0,1,\nc.png,0,0,\n",
    "pandas' index": ",level_door,key\n0,1,0\n1,0,1\n2,0,0\n",
    "frame numbers": "Frame,level_door,key\n1,1,0\n2,0,1\n3,0,0\n",
}


@pytest.mark.parametrize("content", SAME_TABLE.values(), ids=SAME_TABLE)
def test_spreadsheets_give_the_clean_result(read, content):
    assert read(content) == CLEAN


def test_columns_of_text_are_named_as_ignored(tmp_path):
    (tmp_path / "labels.csv").write_text("File,key,orb\na.png,1,\nb.png,0,\n")
    assert read_labels(tmp_path / "labels.csv").ignored == ["file", "orb"]


def test_one_column(read):
    assert read("My labels\norb\n1\n0\n") == {"orb": [True, False]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no labels"),
        ("key,orb\n", "holds no labels"),
        ("what\nkey\norb\n", "holds no labels"),
        ("1,0\n0,1\n", "line 1: values start with no header"),
        ("key,orb\n1,0\n\n0,2\n", "line 4, column 'orb': '2' is not a label value"),
        ("key,orb\n1,0\n1,0.7\n", "line 3, column 'orb': '0.7' is not"),
        ("key,orb\n1,\n0,1\n1,1\n", "line 2, column 'orb': the cell is empty"),
        ("key,orb\n1,0\n1\n0,0\n", "line 3, column 'orb': the cell is empty"),
        ("key,orb\nNaN,NaN\n1,0\n", "line 2, column 'key': 'NaN' is not"),
        ("key,orb\n2,3\n1,0\n", "line 2, column 'key': '2' is not"),
        ("key,orb\n1,0\n0,1,1\n", "column 3: the column has values but no readable name"),
        ("key,Key\n1,0\n", "'key' names two columns"),
        ("frame,key\n2,1\n0,0\n1,0\n", "row numbers must count up"),
        ("frame\n0\n1\n", "no column of labels"),
        ("tür,key\n1,0\n".encode("cp1252"), 'save it as "CSV UTF-8"'),
        ("key,orb\n1,0\n".encode("utf-16"), 'save it as "CSV UTF-8"'),
        (",".join(f"c{n}" for n in range(65)) + "\n" + "1," * 65, "more than 64 labels"),
    ],
)
def test_what_cannot_be_read_names_the_place_and_cause(read, content, message):
    with pytest.raises(ValueError, match=rf"labels\.csv.*{message}"):
        read(content)


NAMED = {
    "concept": "concept\nLevel Door\nkey\nlevel_door\nKEY \n",
    "a title": "What each frame shows\nClass\nlevel door\nkey\nlevel door\nkey\n",
    "any name that repeats": "file;animal\na.png;level door\nb.png;key\nc.png;level door\nd.png;key\n",
    "beside numbers": "Run 7,,\nEpisode,Step,Label\n1,0,level door\n1,1,key\n2,0,level door\n2,1,key\n",
}


@pytest.mark.parametrize("content", NAMED.values(), ids=NAMED)
def test_a_column_of_names_is_a_label_for_each(read, content):
    assert read(content) == {"level_door": [True, False] * 2, "key": [False, True] * 2}


def test_numbered_classes_and_frames_with_none(read):
    assert read("frame,class\n0,2\n1,\n2,7.0\n") == {"class_2": [True, False, False], "class_7": [False, False, True]}


def test_actions_episodes_and_rewards_are_no_labels(tmp_path):
    text = "Episode;Action Jump;action_turn;Reward;key\nb;0;Left;0;1\nb;1;left;0,5;0\na;0;Right;-1;0\n"
    (tmp_path / "labels.csv").write_text(text)
    table = read_labels(tmp_path / "labels.csv")
    assert (list(table.labels), table.branches) == (["key"], {"jump": ["no", "yes"], "turn": ["left", "right"]})
    assert [each.tolist() for each in (*table.actions, table.episode)] == [[0, 1, 0], [0, 0, 1], [1, 1, 0]]
    assert table.reward.tolist() == [0, 0.5, -1]
