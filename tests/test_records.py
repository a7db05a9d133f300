import inspect
import pickle
from dataclasses import field, replace

from codemod.records import entity, record


@record
class Point:
    x: int
    y: int = 0
    note: str = field(default="", compare=False, repr=False)


@record
class Size:
    x: int
    y: int = 0

    def __repr__(self):
        return f"{self.x} by {self.y}"


def test_records_are_equal_by_class_and_compared_fields():
    assert Point(1, 2, "a") == Point(1, 2, "b")
    assert Point(1, 2) != Point(1, 3)
    assert Point(1, 2) != Size(1, 2)
    assert Point(1, 2) != (1, 2)
    assert len({Point(1, 2, "a"), Point(1, 2, "b"), Point(2, 1), Size(1, 2)}) == 3


def test_a_record_shows_its_fields_unless_it_has_a_form_of_its_own():
    assert repr(Point(1, 2, "secret")) == "Point(x=1, y=2)"
    assert repr(Size(1, 2)) == "1 by 2"


def test_each_record_gets_a_default_of_its_own():
    @record
    class Bag:
        items: list = field(default_factory=list)

    assert Bag().items == [] and Bag().items is not Bag().items
    assert Bag(items=[1]).items == [1]


def test_a_record_can_be_copied_and_sent_to_another_process():
    copy = pickle.loads(pickle.dumps(replace(Point(1, 2, "kept"), y=5)))
    assert (copy.x, copy.y, copy.note) == (1, 5, "kept")


def test_a_record_has_its_signature_before_one_is_made():
    @record
    class Span:
        start: int
        end: int = 0

    assert str(inspect.signature(Span)) == "(start, end=0)"


def test_a_subclass_may_be_made_before_its_base():
    @record
    class Base:
        x: int

    class Plain(Base):
        pass

    @record
    class Wider(Base):
        y: int = 2

    assert (Plain(1).x, Wider(3).y, Base(4).x) == (1, 2, 4)


def test_an_entity_is_equal_only_to_itself_and_may_hold_itself():
    @entity
    class Node:
        next: object = None

    node = Node()
    assert node != Node()
    node.next = node
    assert node in {node}
    assert repr(node).endswith("Node(next=...)")
