"""tfmend's rules for Azure: one a file, in a folder for each service."""

from codemod import Plugin
from transforms import compute, kubernetes, network, pins
from transforms.azure import KNOWLEDGE

plugin = Plugin(
    [rule for service in (compute, kubernetes, network, pins) for rule in service.RULES], KNOWLEDGE
)
