sum:  ${1+2+3}
word: ${replace(key, "ello", "i")}
