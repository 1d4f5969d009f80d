"""The types of the flags in //BUILD. Skylib has such types, but would be a dependency."""

SettingInfo = provider("The value of a flag.", fields = ["value"])

_LEVELS = ["error", "warning", "never"]

def _level_impl(ctx):
    if ctx.build_setting_value not in _LEVELS:
        fail("%s is one of %s, not '%s'" % (ctx.label.name, ", ".join(_LEVELS), ctx.build_setting_value))
    return [SettingInfo(value = ctx.build_setting_value)]

def _words_impl(ctx):
    return [SettingInfo(value = ctx.build_setting_value)]

level_flag = rule(implementation = _level_impl, build_setting = config.string(flag = True))
words_flag = rule(implementation = _words_impl, build_setting = config.string_list(flag = True))
