collect_ignore = ["make.py"]  # it runs only under an earlier release
