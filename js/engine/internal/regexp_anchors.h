/*
 * Finds from a pattern's bytecode that it can match only at the start of the text, or only near its
 * end, so that the search need not try every position. Each walk follows every branch, and gives up
 * at an instruction that it does not know or when its budget of steps is spent.
 */

enum {
    SEARCH_LOOP_SIZE = 11, /* the instructions that begin a pattern which is not sticky */
    WALK_BUDGET = 32,
    SHORT_TEXT = 256,
};

static bool only_records_position(int opcode)
{
    return opcode == REOP_save_start || opcode == REOP_save_end || opcode == REOP_save_reset;
}

static const uint8_t *jump_target(const uint8_t *pc)
{
    return pc + reopcode_info[*pc].size + (int32_t)get_u32(pc + 1);
}

static bool begins_with_anchor(const uint8_t *pc, int *budget)
{
    for (; --*budget > 0; pc += reopcode_info[*pc].size) {
        if (*pc != REOP_split_next_first && !only_records_position(*pc))
            return *pc == REOP_line_start;
        if (*pc == REOP_split_next_first && !begins_with_anchor(jump_target(pc), budget))
            break;
    }
    return false;
}

/* Returns the most characters that can be matched before `$`, or -1. */
static int distance_to_anchor(const uint8_t *pc, int *budget)
{
    if (--*budget <= 0)
        return -1;
    const uint8_t *next = pc + reopcode_info[*pc].size;
    int rest, other;
    switch (*pc) {
    case REOP_line_end:
        return 0;
    case REOP_goto:
        return distance_to_anchor(jump_target(pc), budget);
    case REOP_split_goto_first:
    case REOP_split_next_first:
        if (jump_target(pc) <= pc || (rest = distance_to_anchor(next, budget)) < 0 ||
            (other = distance_to_anchor(jump_target(pc), budget)) < 0)
            return -1;
        return max_int(rest, other);
    case REOP_range:
    case REOP_range_i:
        next += get_u16(pc + 1) * 4;
        break;
    case REOP_range32:
    case REOP_range32_i:
        next += get_u16(pc + 1) * 8;
        break;
    case REOP_char:
    case REOP_char_i:
    case REOP_char32:
    case REOP_char32_i:
    case REOP_dot:
    case REOP_any:
    case REOP_space:
    case REOP_not_space:
        break;
    default:
        return only_records_position(*pc) ? distance_to_anchor(next, budget) : -1;
    }
    rest = distance_to_anchor(next, budget);
    return rest < 0 ? -1 : rest + 1;
}

/* Returns the instruction to begin with, and may move `index` past places that cannot match. */
static const uint8_t *narrow_search(const uint8_t *bytecode, int *index, int length)
{
    const uint8_t *search = bytecode + RE_HEADER_LEN;
    if (lre_get_flags(bytecode) & LRE_FLAG_STICKY)
        return search;
    const uint8_t *pattern = search + SEARCH_LOOP_SIZE;
    if (begins_with_anchor(pattern, &(int){WALK_BUDGET}))
        return pattern;
    if (length - *index > SHORT_TEXT) {
        int distance = distance_to_anchor(pattern, &(int){WALK_BUDGET});
        if (distance >= 0)
            *index = length - 2 * distance; /* a character may be a surrogate pair */
    }
    return search;
}
