std = "lua51"
max_line_length = 120

globals = { "RollrefPrefix", "RollrefSettings", "SLASH_ROLLREF1", "SlashCmdList" }
read_globals = {
    "C_ChatInfo", "C_TTSSettings", "C_Timer", "ChatEdit_GetActiveWindow", "ChatFrameUtil", "ChatFrame_OpenChat",
    "ChatFrame_AddMessageEventFilter", "CreateFrame", "GetCVarBool", "GetNormalizedRealmName", "GetNumGroupMembers",
    "GetTime", "IsInRaid", "LoggingChat", "RANDOM_ROLL_RESULT", "RandomRoll", "RegionalUniqueNamesEnabled",
    "SendSystemMessage", "TRP3_API", "UIParent", "UNKNOWNOBJECT", "UnitIsConnected", "UnitIsGroupAssistant",
    "UnitIsGroupLeader", "UnitIsPlayer", "UnitName", "issecretvalue",
}
