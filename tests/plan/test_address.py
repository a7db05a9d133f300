import pytest

from codemod.plan import ResourceAddress, parse_address


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("azurerm_x.main", ResourceAddress((), "resource", "azurerm_x", "main")),
        ("data.azurerm_x.data[0]", ResourceAddress((), "data", "azurerm_x", "data", 0)),
        ('azurerm_x.module["0"]', ResourceAddress((), "resource", "azurerm_x", "module", "0")),
        (
            'module.a["x.y]"].module.données[2].data.azurerm_x.b-c',
            ResourceAddress((("a", "x.y]"), ("données", 2)), "data", "azurerm_x", "b-c"),
        ),
        (r'a.b["\"\\\n$${x}%%{\u0001"]', ResourceAddress((), "resource", "a", "b", '"\\\n${x}%{\x01')),
    ],
)
def test_addresses_read_and_print_as_terraforms(text, address):
    assert parse_address(text) == address
    assert str(address) == text


@pytest.mark.parametrize(
    "text", ["", "a", "module.a", "data.a", "a.b.c", "a[0].b", "a.b[x]", 'a.b["x]', "a.b "]
)
def test_what_is_no_address(text):
    with pytest.raises(ValueError, match="expected a resource address"):
        parse_address(text)
