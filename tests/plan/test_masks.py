"""Logs in which GitHub Actions has masked the braces."""

import pytest

from codemod.plan import Hidden, PlanError
from codemod.plan.reading import parse_plan

TEXT = """\
  # azurerm_x.main will be updated in-place
  ~ resource "azurerm_x" "main" {
      ~ sku    = "Premium" -> "Basic"
      ~ policy = jsonencode(
          ~ {
              ~ count = 1 -> 2
            }
        )
      - labels = {} -> null
      - tags   = {
          - "a" = "b"
        } -> null
      ~ items  = [
            {
                size = 1
            },
          + {
              + size = 2
            },
        ]

      ~ disk { # forces replacement
          ~ size = 1 -> 2
        }
    }

Plan: 0 to add, 1 to change, 0 to destroy.
"""


def masked(text):
    return text.replace("{", "***").replace("}", "***")


@pytest.mark.parametrize("prefix", ["", "2025-01-02T03:04:05.1234567Z "])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_plan_is_that_of_the_plain_text(prefix, newline):
    log = "".join(prefix + line + newline for line in masked(TEXT).splitlines())
    assert parse_plan(log.encode(), "plan") == parse_plan(TEXT.encode(), "plan")


@pytest.mark.parametrize(
    "value", ['"***"', '"a***b"', "***", "<<-EOT\n            a ***\n              b\n        EOT"]
)
def test_a_masked_value_stays_unread(value):
    [resource] = parse_plan(masked(TEXT).replace('"Premium"', value).encode(), "plan").resources
    assert resource.live["sku"] is Hidden.UNREADABLE


@pytest.mark.parametrize(
    "text", ['{"format_version":"1.2","resource_changes":[{}]}', "\n".join(map(str.strip, TEXT.splitlines()))]
)
def test_what_cannot_be_read_names_the_cause(text):
    with pytest.raises(PlanError, match="braces are masked"):
        parse_plan(masked(text).encode(), "plan")
