from transforms.deferral.deferred_data_source import DeferredDataSource

RULES = (DeferredDataSource(),)
