// The peer: the zombies game's `field` scenario written by hand on EnTT, with the same rules and
// constants, its own random numbers, and no hash.
//
// One group owns every component, so that the storages are aligned and a system is a walk over
// arrays. Behaviours are flags, since adding and removing tags on every tick is far slower. The
// grid is a counting sort whose cells are sized to the crowd, and the search's inner loop has no
// branch.
#define ENTT_PACKED_PAGE 65536
#define NDEBUG

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <entt/entity/registry.hpp>
#include <vector>

#include "contestant.h"

namespace
{

constexpr int32_t one = 1 << 16; // Q16.16
constexpr int32_t sight = 100 * one, pursue_from = 20 * one, shot_range = 30 * one;
constexpr int32_t pursue_speed = 2 * one, evade_speed = -3 * one / 2;
constexpr int32_t shot_damage = 25, shot_cooldown = 10, health_brave = 40, health_full = 100;
constexpr int32_t most_zombies = entt::entt_traits<entt::entity>::entity_mask;

struct position {
    int32_t x, y;
};
struct velocity {
    int32_t x, y;
};
struct health {
    int32_t hp;
};
struct weapon {
    int32_t ready_tick;
};
struct sensor {
    int32_t distance, dx, dy;
    entt::entity target;
};
struct behaviours {
    uint8_t active;
};

uint32_t mix(uint32_t h)
{
    h = (h ^ h >> 16) * 0x7feb352dU;
    h = (h ^ h >> 15) * 0x846ca68bU;
    return h ^ h >> 16;
}

class grid
{
  public:
    struct item {
        int32_t x, y;
        entt::entity entity;
        int32_t cell;
    };

    // A cell is about as wide as the gap between neighbours, so that nine of them usually settle
    // it.
    grid(int32_t count, int32_t side) : unsorted(size_t(count)), sorted(size_t(count))
    {
        double spacing = side / std::sqrt(count);
        shift = std::clamp(int(std::lround(std::log2(spacing * 1.2))), 12, 23);
        border = (sight >> shift) + 1;
        width = (side >> shift) + 1 + 2 * border;
        starts.resize(size_t(width) * size_t(width) + 1);
    }

    template <typename Group> void fill(Group &zombies)
    {
        std::fill(starts.begin(), starts.end(), 0);
        item *next = unsorted.data();
        int32_t *counts = starts.data();
        zombies.each(
            [&, bits = shift, edge = border, pitch = width](entt::entity e, position p, auto &...) {
                int32_t cell = ((p.y >> bits) + edge) * pitch + (p.x >> bits) + edge;
                *next++ = {p.x, p.y, e, cell};
                counts[cell]++;
            });
        for (size_t c = 1; c < starts.size(); c++) counts[c] += counts[c - 1];
        for (const item &it : unsorted) sorted[size_t(--counts[it.cell])] = it;
    }

    // In the order of the cells, so that neighbours find the cache warm.
    template <typename Storage> void sense(Storage &sensors) const
    {
        for (size_t i = 0; i < sorted.size(); i++) {
            const item me = sorted[i];
            uint64_t key = nearest(me, i, 1);
            for (int32_t rings = 1; rings < border && !is_settled(key, rings);)
                key = nearest(me, i, ++rings);
            auto square = int64_t(key >> place_bits << dropped_bits);
            if (square >= int64_t(sight) * sight) {
                sensors.get(me.entity) = {sight, 0, 0, entt::null};
                continue;
            }
            const item &other = sorted[key & ((1U << place_bits) - 1)];
            sensors.get(me.entity) = {int32_t(std::sqrt(double(square))), other.x - me.x,
                                      other.y - me.y, other.entity};
        }
    }

  private:
    // A key is a squared distance above a place, so that one comparison orders both.
    static constexpr int place_bits = 20, dropped_bits = 6;

    bool is_settled(uint64_t key, int32_t rings) const
    {
        auto reach = uint64_t(rings) << shift;
        return key >> place_bits << dropped_bits < reach * reach;
    }

    uint64_t nearest(item me, size_t own, int32_t rings) const
    {
        uint64_t best = uint64_t(sight) * sight >> dropped_bits << place_bits;
        const int32_t *row = starts.data() + me.cell - rings * width;
        for (int32_t left = 2 * rings + 1; left--; row += width) {
            for (auto j = size_t(row[-rings]), end = size_t(row[rings + 1]); j < end; j++) {
                int64_t dx = sorted[j].x - me.x, dy = sorted[j].y - me.y;
                uint64_t key = uint64_t(dx * dx + dy * dy) >> dropped_bits << place_bits | j;
                best = std::min(best, key | -uint64_t(j == own));
            }
        }
        return best;
    }

    int32_t shift, border, width;
    std::vector<item> unsorted, sorted;
    std::vector<int32_t> starts;
};

class field
{
  public:
    field(int32_t count, int32_t side_units)
        : side(side_units * one), cells(count, side), hits(size_t(count))
    {
        for (int32_t i = 0; i < count; i++) {
            entt::entity e = registry.create();
            registry.emplace<position>(e, spot(e));
            registry.emplace<health>(e, 1 + int32_t(draw(e, 3) % health_full));
            registry.emplace<velocity>(e);
            registry.emplace<weapon>(e);
            registry.emplace<sensor>(e);
            registry.emplace<behaviours>(e);
        }
    }

    void step()
    {
        tick++;
        cells.fill(zombies);
        cells.sense(registry.storage<sensor>());
        size_t shots = behave();
        auto &healths = registry.storage<health>();
        for (size_t i = 0; i < shots; i++) healths.get(hits[i]).hp -= shot_damage;
        move_heal_and_rise();
    }

    census count() const
    {
        census total{};
        for (auto [e, h, b] : registry.view<health, behaviours>().each()) {
            total.health += h.hp;
            for (int which = 0; which < BEHAVIOUR_COUNT; which++)
                total.active[which] += b.active >> which & 1;
        }
        return total;
    }

  private:
    uint32_t draw(entt::entity e, uint32_t stream) const
    {
        return mix(entt::to_integral(e) ^ mix(uint32_t(tick) * 4 + stream + 0x9e3779b9U));
    }

    position spot(entt::entity e) const
    {
        return {int32_t(uint64_t(draw(e, 1)) * uint32_t(side) >> 32),
                int32_t(uint64_t(draw(e, 2)) * uint32_t(side) >> 32)};
    }

    // All four behaviours in one pass. The choices are as good as random, so they are arithmetic.
    size_t behave()
    {
        entt::entity *hit = hits.data();
        zombies.each([&, now = tick](entt::entity e, position &, velocity &v, health h, weapon &w,
                                     sensor s, behaviours &b) {
            bool alone = s.distance >= sight, brave = h.hp >= health_brave;
            bool pursues = !alone & brave & (s.distance >= pursue_from), evades = !alone & !brave;
            b.active =
                uint8_t(alone << WANDER | pursues << PURSUE | brave << SHOOT | evades << EVADE);
            bool fires = brave & (s.distance <= shot_range) & (now >= w.ready_tick);
            w.ready_tick += (now + shot_cooldown - w.ready_tick) & -int32_t(fires);
            *hit = s.target;
            hit += fires;
            if (!alone) {
                int64_t speed = pursues * pursue_speed + evades * evade_speed;
                int32_t distance = std::max(s.distance, 1);
                v = {int32_t(s.dx * speed / distance), int32_t(s.dy * speed / distance)};
            } else if (uint32_t r = draw(e, 0); r % 16 == 0) {
                v = {int32_t((r >> 4 & 0x3fff) << 3) - one, int32_t(r >> 18 << 3) - one};
            }
        });
        return size_t(hit - hits.data());
    }

    void move_heal_and_rise()
    {
        zombies.each([&, now = uint32_t(tick), edge = side](entt::entity e, position &p,
                                                            velocity &v, health &h, auto &...) {
            if (h.hp <= 0) {
                p = spot(e);
                v = {0, 0};
                h.hp = health_full;
                return;
            }
            p = {std::clamp(p.x + v.x, 0, edge), std::clamp(p.y + v.y, 0, edge)};
            h.hp = std::min(h.hp + ((entt::to_integral(e) + now) % 8 == 0), health_full);
        });
    }

    int32_t side, tick = 0;
    grid cells;
    std::vector<entt::entity> hits;
    entt::registry registry;
    decltype(registry.group<position, velocity, health, weapon, sensor, behaviours>()) zombies =
        registry.group<position, velocity, health, weapon, sensor, behaviours>();
};

} // namespace

int main(int argc, char **argv)
{
    long count = argc == 3 ? std::strtol(argv[1], nullptr, 10) : 0;
    double spacing = argc == 3 ? std::strtod(argv[2], nullptr) : 0;
    double side = std::max(spacing * std::sqrt(count), 100.0);
    if (count < 2 || count >= most_zombies || !(spacing > 0 && side <= 32000)) {
        std::fprintf(
            stderr, "usage: bench-entt COUNT SPACING (fewer than %d, on a side of at most 32000)\n",
            most_zombies);
        return 2;
    }
    field game{int32_t(count), int32_t(side)};
    contend({&game,
             [](void *f) {
                 static_cast<field *>(f)->step();
                 return int64_t{0};
             },
             [](void *f) { return static_cast<field *>(f)->count(); }});
}
