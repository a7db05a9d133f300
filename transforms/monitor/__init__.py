from transforms.monitor.diagnostic_categories import DiagnosticCategories
from transforms.monitor.diagnostic_destination_type import DiagnosticDestinationType
from transforms.monitor.web_test_link_tag import WebTestLinkTag

RULES = (DiagnosticCategories(), DiagnosticDestinationType(), WebTestLinkTag())
