"""`tfmend upgrade`: takes code to a provider's next major releases."""

from codemod.upgrade.upgrading import upgrade
