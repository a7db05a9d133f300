from transforms.web.function_app_settings import FunctionAppSettings
from transforms.web.hidden_link_tags import HiddenLinkTags
from transforms.web.run_from_package import RunFromPackage
from transforms.web.swift_connection import SwiftConnection

RULES = (FunctionAppSettings(), HiddenLinkTags(), RunFromPackage(), SwiftConnection())
