egress_id = null
