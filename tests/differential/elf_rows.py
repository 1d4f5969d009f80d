def rows():
    return {}
