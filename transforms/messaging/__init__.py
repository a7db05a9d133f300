from transforms.messaging.event_hubs_auto_inflate import EventHubsAutoInflate

RULES = (EventHubsAutoInflate(),)
