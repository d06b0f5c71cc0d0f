// Running totals in two levels: within each group of 256 numbers, and over the groups. With these in place of an atomic
// counter, triangles keep their order, so surfaces in one plane do not flicker and a frame is the same every time.

const GROUP = 256u;
// Totals stop here, and so never wrap.
const MOST = 1u << 30u;
// An entry's word also holds its level.
const SUM_BITS = (1u << 28u) - 1u;

var<workgroup> terms: array<u32, GROUP>;
var<workgroup> sixteens: array<u32, 16>;

// The sum of the terms of the lanes before this one.
fn sum_before(term: u32, lane: u32) -> u32 {
    workgroupBarrier();
    terms[lane] = term;
    workgroupBarrier();
    if lane < 16u {
        var sum = 0u;
        for (var other = 16u * lane; other < 16u * lane + 16u; other++) {
            let own = terms[other];
            terms[other] = sum;
            sum = min(sum + own, MOST);
        }
        sixteens[lane] = sum;
    }
    workgroupBarrier();
    var sum = terms[lane];
    for (var other = 0u; other < lane / 16u; other++) {
        sum = min(sum + sixteens[other], MOST);
    }
    return sum;
}

// `sums` has the place in `work` of the totals within groups, and then that of the groups' own.
fn store_term(sums: vec2u, group: u32, lane: u32, term: u32, beside: u32) {
    let before = sum_before(term, lane);
    work.words[sums.x + group * GROUP + lane] = before | beside;
    if lane == GROUP - 1u {
        work.words[sums.y + group] = before + term;
    }
}

// Turns the totals of the groups that hold these numbers, and one more, into running ones. One workgroup does it all.
fn sum_groups(sums: vec2u, count: u32, lane: u32) {
    let groups = count / GROUP + 1u;
    let share = (groups + GROUP - 1u) / GROUP;
    let end = min((lane + 1u) * share, groups);
    var total = 0u;
    for (var group = lane * share; group < end; group++) {
        total = min(total + work.words[sums.y + group], MOST);
    }
    var before = sum_before(total, lane);
    for (var group = lane * share; group < end; group++) {
        let own = work.words[sums.y + group];
        work.words[sums.y + group] = before;
        before = min(before + own, MOST);
    }
    storageBarrier();
}

fn total_before(sums: vec2u, index: u32) -> u32 {
    return work.words[sums.y + index / GROUP] + (work.words[sums.x + index] & SUM_BITS);
}

// The last index up to `count` whose total before is no more than this.
fn index_at(sums: vec2u, count: u32, total: u32) -> u32 {
    var low = 0u;
    for (var bit = 1u << firstLeadingBit(count | 1u); bit != 0u; bit >>= 1u) {
        if low + bit <= count && total_before(sums, low + bit) <= total {
            low += bit;
        }
    }
    return low;
}
