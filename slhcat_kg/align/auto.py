from slhcat_kg.align.rules import decide_by_rules

decide_automatically = decide_by_rules
