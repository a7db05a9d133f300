"""tfmend's rules for Azure: one a file, in a folder for each service."""

from collections.abc import Sequence

from codemod import Plugin
from codemod.rules import Hop
from transforms import (
    authorization,
    causes,
    children,
    companions,
    compute,
    containers,
    databases,
    deferral,
    kubernetes,
    lifecycle,
    messaging,
    monitor,
    network,
    pins,
    tags,
    web,
)
from transforms.azure import KNOWLEDGE

SERVICES = (
    authorization,
    causes,
    children,
    companions,
    compute,
    containers,
    databases,
    deferral,
    kubernetes,
    lifecycle,
    messaging,
    monitor,
    network,
    pins,
    tags,
    web,
)


def _hops() -> Sequence[Hop]:
    from transforms.upgrade import HOPS

    return HOPS


plugin = Plugin([rule for service in SERVICES for rule in service.RULES], KNOWLEDGE, _hops)
