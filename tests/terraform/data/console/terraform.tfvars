text           = 1.30
count_as_text  = "3"
switch_as_text = "true"
names          = ["b", 1, true, null]
unique         = ["b", "a", "b"]
unique_numbers = [10, "9", 9]
tags           = { cost = 1, live = true }
mixed_list     = [1, "a"]
mixed_map      = { a = [1], b = ["c", "d"] }
pair           = [1, "2"]
anything       = [1, "a", { b = true }]
null_list      = null
null_object    = null
pool           = { name = 1, nodes = null, dropped = true }
pools          = { a = { upgrade = {} }, b = { zones = ["3"] }, c = null }
null_allowed   = null
null_refused   = null
