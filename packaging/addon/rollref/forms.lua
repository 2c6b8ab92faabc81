-- Which chat the referee is waiting for.

local _, addon = ...
local forms = {}
addon.forms = forms

-- Korean's grammar code has a digit in it, which is no part of the roll.
local function plain(text)
    return (text:gsub("|1", ""))
end

-- The client's own wording, with %s for the name and %d for each number.
local WORDING = plain(RANDOM_ROLL_RESULT):gsub("%%%d%$", "%%")

local ROLL = "^" .. WORDING:gsub("[%^$().[%]*+?-]", "%%%0"):gsub("%%d", "(%%d+)"):gsub("%%s", "(%%C+)") .. "$"

-- The same numbers with any words between, since the referee reads every language and forgives odd spaces.
local LOOKALIKE = WORDING:match("%%d.*%%d"):gsub("%%d([^%%]*)", function(words)
    return "(%d+)" .. (words == "-" and "%-" or words == "" and "%D*$" or "%D+")
end)

-- A hyphen in a sender's name comes before the surname or the realm.
local function described(name, value, low, high)
    if not value then
        return nil
    end
    local roller = addon.game.namesHaveSurnames() and name:gsub("%-", " ", 1) or name
    return ("%s %s-%s %s"):format(value, low, high, roller:match("^[^-]*"))
end

-- "77 1-100 Ann" for a system message that is a roll, or else nil.
function forms.roll(text)
    return described(plain(text):match(ROLL))
end

-- The same for an emote that could pass for a roll.
function forms.lookalike(text, sender)
    return described(sender, plain(text):match(LOOKALIKE))
end

-- A command, a figure in brackets, or a pasted ruling, whose next part waits for it.
function forms.isForReferee(text, prefix)
    local command = "[^%w]" .. prefix:gsub("%p", "%%%0") .. "%a"
    return (" " .. text):find(command) or text:find("[(%[][^()[%]]*%d") or text:find("Ref:", 1, true)
end
