"""tfmend's rules for Azure: one a file, in a folder for each service."""

from codemod import Plugin
from transforms import (
    authorization,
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

plugin = Plugin([rule for service in SERVICES for rule in service.RULES], KNOWLEDGE)
