from codemod import Plugin
from tfmend_example.minimum_tls import MinimumTls
from tfmend_example.static_site_repository import StaticSiteRepository

plugin = Plugin([MinimumTls(), StaticSiteRepository()])
