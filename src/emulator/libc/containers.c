// The few parts of std::map, std::list, the unordered containers and std::shared_ptr that are not
// in headers, for when the C++ library is not at hand. Inline code reads the nodes, so their layout
// is the library's.
#include "emulator/libc/table.h"

#include <math.h>

// ---- libstdc++'s tree. Its header node is red, and links to the root and to both ends.

typedef enum TreeField {
  TREE_COLOUR,
  TREE_PARENT,
  TREE_LEFT,
  TREE_RIGHT
} TreeField;

enum {
  RED,
  BLACK
};

static TreeField opposite(TreeField side) {
  return side == TREE_LEFT ? TREE_RIGHT : TREE_LEFT;
}

static Address link_of(Guest *guest, Address node, TreeField field) {
  guest_spend(guest, 1);
  return load_field(guest, node, field);
}

static Address parent_of(Guest *guest, Address node) {
  return link_of(guest, node, TREE_PARENT);
}

static bool is_red(Guest *guest, Address node) {
  return node && load_int(guest, node) == RED;
}

static TreeField side_of(Guest *guest, Address node) {
  return link_of(guest, parent_of(guest, node), TREE_LEFT) == node ? TREE_LEFT : TREE_RIGHT;
}

static Address outermost(Guest *guest, Address node, TreeField side) {
  for (Address next = 0; (next = link_of(guest, node, side));)
    node = next;
  return node;
}

static void attach(Guest *guest, Address parent, TreeField side, Address child) {
  store_field(guest, parent, side, child);
  if (child)
    store_field(guest, child, TREE_PARENT, parent);
}

static void replace_node(Guest *guest, Address header, Address node, Address successor) {
  const Address parent = parent_of(guest, node);
  attach(guest, parent, parent == header ? TREE_PARENT : side_of(guest, node), successor);
}

static void rotate_up(Guest *guest, Address header, Address node) {
  const Address parent = parent_of(guest, node);
  const TreeField side = side_of(guest, node);
  replace_node(guest, header, parent, node);
  attach(guest, parent, side, link_of(guest, node, opposite(side)));
  attach(guest, node, opposite(side), parent);
}

static void rebalance(Guest *guest, Address header, Address node) {
  for (Address parent = 0; (parent = parent_of(guest, node)) != header && is_red(guest, parent);) {
    const Address grandparent = parent_of(guest, parent);
    const Address uncle = link_of(guest, grandparent, opposite(side_of(guest, parent)));
    store_int(guest, grandparent, RED);
    if (!is_red(guest, uncle)) {
      const Address middle = side_of(guest, node) == side_of(guest, parent) ? parent : node;
      if (middle == node)
        rotate_up(guest, header, node);
      rotate_up(guest, header, middle);
      store_int(guest, middle, BLACK);
      break;
    }
    store_int(guest, parent, BLACK);
    store_int(guest, uncle, BLACK);
    node = grandparent;
  }
  store_int(guest, parent_of(guest, header), BLACK);
}

static void run_tree_insert(Guest *guest) {
  const TreeField side = (uint8_t)argument(guest, 0) ? TREE_LEFT : TREE_RIGHT;
  const Address node = argument(guest, 1), parent = argument(guest, 2), header = argument(guest, 3);
  store_int(guest, node, RED);
  store_field(guest, node, TREE_LEFT, 0);
  store_field(guest, node, TREE_RIGHT, 0);
  if (parent == link_of(guest, header, side))
    store_field(guest, header, side, node);
  if (parent == header)
    store_field(guest, header, TREE_RIGHT, node);
  attach(guest, parent, parent == header ? TREE_PARENT : side, node);
  rebalance(guest, header, node);
}

// Taking a node out makes no path longer, so the tree is left as it falls.
static void run_tree_erase(Guest *guest) {
  const Address node = argument(guest, 0), header = argument(guest, 1);
  const Address left = link_of(guest, node, TREE_LEFT), right = link_of(guest, node, TREE_RIGHT);
  const Address successor = left && right ? outermost(guest, right, TREE_LEFT) : left | right;
  if (left && right) {
    replace_node(guest, header, successor, link_of(guest, successor, TREE_RIGHT));
    attach(guest, successor, TREE_LEFT, left);
    attach(guest, successor, TREE_RIGHT, link_of(guest, node, TREE_RIGHT));
  }
  if (successor)
    store_int(guest, successor, BLACK);
  replace_node(guest, header, node, successor);
  const Address root = parent_of(guest, header);
  for (TreeField side = TREE_LEFT; side <= TREE_RIGHT; side++)
    if (link_of(guest, header, side) == node)
      store_field(guest, header, side, root ? outermost(guest, root, side) : header);
  return_word(guest, node);
}

static bool is_header(Guest *guest, Address node) {
  return is_red(guest, node) && parent_of(guest, parent_of(guest, node)) == node;
}

static void run_tree_step(Guest *guest) {
  const TreeField side = strstr(running_name(guest), "increment") ? TREE_RIGHT : TREE_LEFT;
  Address node = argument(guest, 0);
  if (is_header(guest, node)) {
    return_word(guest, link_of(guest, node, TREE_RIGHT));
  } else if (link_of(guest, node, side)) {
    return_word(guest, outermost(guest, link_of(guest, node, side), opposite(side)));
  } else {
    while (!is_header(guest, parent_of(guest, node)) && side_of(guest, node) == side)
      node = parent_of(guest, node);
    return_word(guest, parent_of(guest, node));
  }
}

// ---- libstdc++'s list, which is a ring

enum {
  LIST_NEXT,
  LIST_PREVIOUS
};

static void join(Guest *guest, Address first, Address second) {
  store_field(guest, first, LIST_NEXT, second);
  store_field(guest, second, LIST_PREVIOUS, first);
}

static void insert_before(Guest *guest, Address position, Address first, Address last) {
  join(guest, load_field(guest, position, LIST_PREVIOUS), first);
  join(guest, last, position);
}

static void run_list_hook(Guest *guest) {
  insert_before(guest, argument(guest, 1), argument(guest, 0), argument(guest, 0));
}

static void run_list_unhook(Guest *guest) {
  const Address node = argument(guest, 0);
  join(guest, load_field(guest, node, LIST_PREVIOUS), load_field(guest, node, LIST_NEXT));
}

static void transfer(Guest *guest, Address position, Address first, Address end) {
  if (position == end || first == end)
    return;
  const Address last = load_field(guest, end, LIST_PREVIOUS);
  join(guest, load_field(guest, first, LIST_PREVIOUS), end);
  insert_before(guest, position, first, last);
}

static void run_list_transfer(Guest *guest) {
  transfer(guest, argument(guest, 0), argument(guest, 1), argument(guest, 2));
}

static void run_list_swap(Guest *guest) {
  const Address a = argument(guest, 0), b = argument(guest, 1);
  const Address first_of_b = load_field(guest, b, LIST_NEXT);
  transfer(guest, first_of_b, load_field(guest, a, LIST_NEXT), a);
  transfer(guest, a, first_of_b, b);
}

static void run_list_reverse(Guest *guest) {
  Address node = argument(guest, 0);
  do {
    const Address next = load_field(guest, node, LIST_NEXT);
    store_field(guest, node, LIST_NEXT, load_field(guest, node, LIST_PREVIOUS));
    store_field(guest, node, LIST_PREVIOUS, next);
    guest_spend(guest, 1);
    node = next;
  } while (node != argument(guest, 0));
}

// ---- Hash tables

// MurmurHash2, of which the 64-bit form is libstdc++'s, so that tables have their real order.
static void run_hash_bytes(Guest *guest) {
  const uint64_t multiplier = UINT64_C(0xc6a4a7935bd1e995);
  const Bytes key = view_bytes(guest, argument(guest, 0), argument(guest, 1));
  guest_note_key(guest, key);
  uint64_t hash = argument(guest, 2) ^ key.size * multiplier;
  for (size_t at = 0; at < key.size; at += 8) {
    uint64_t word = 0;
    memcpy(&word, key.data + at, key.size - at < 8 ? key.size - at : 8);
    if (key.size - at >= 8) {
      word *= multiplier;
      word = (word ^ word >> 47) * multiplier;
    }
    hash = (hash ^ word) * multiplier;
  }
  hash = (hash ^ hash >> 47) * multiplier;
  return_word(guest, hash ^ hash >> 47);
}

static uint64_t prime_from(Guest *guest, uint64_t number) {
  if (number > UINT32_MAX)
    guest_give_up(guest, "makes a hash table with more than %u buckets", UINT32_MAX);
  number = number < 2 ? 2 : number;
  for (uint64_t divisor = 2; divisor * divisor <= number; divisor++) {
    guest_spend(guest, 1);
    if (number % divisor == 0) {
      number++;
      divisor = 1;
    }
  }
  return number;
}

static void run_next_prime(Guest *guest) {
  return_word(guest, argument(guest, 0) ? prime_from(guest, argument(guest, 0)) : 0);
}

// A policy is the highest load factor, and the number of elements at which the table must grow.
static double load_factor(Guest *guest, Address policy) {
  float factor = 0;
  cpu_read(guest_cpu(guest), policy, &factor, sizeof factor);
  return factor > 0x1p-8F && factor < 0x1p16F ? factor : 1;
}

static uint64_t choose_buckets(Guest *guest, Address policy, uint64_t least) {
  const uint64_t count = least ? prime_from(guest, least) : 1;
  store_field(guest, policy, 1, least ? (uint64_t)((double)count * load_factor(guest, policy)) : 0);
  return count;
}

static void run_next_buckets(Guest *guest) {
  return_word(guest, choose_buckets(guest, argument(guest, 0), argument(guest, 1)));
}

// The result is a pair: whether to grow, and to what.
static void run_need_rehash(Guest *guest) {
  enum {
    FIRST_SIZE = 12
  };
  const bool in_memory = word_size(guest) == 4 || guest_format(guest) == FORMAT_COFF;
  const Address policy = argument(guest, in_memory);
  const uint64_t buckets = argument(guest, in_memory + 1U);
  const uint32_t elements =
      (uint32_t)(argument(guest, in_memory + 2U) + argument(guest, in_memory + 3U));
  const uint64_t needed = (uint64_t)ceil(elements / load_factor(guest, policy));
  const bool grows = needed > buckets || buckets == 1;
  const uint64_t least = buckets == 1 ? FIRST_SIZE : 2 * buckets;
  const uint64_t count = grows ? choose_buckets(guest, policy, needed > least ? needed : least) : 0;
  if (in_memory) {
    store_field(guest, argument(guest, 0), 0, grows);
    store_field(guest, argument(guest, 0), 1, count);
    return_first_argument(guest);
  } else {
    return_pair(guest, grows, count);
  }
}

// ---- libc++'s shared_ptr. Its counts start from -1.

enum {
  SHARED_OWNERS = 1,
  SHARED_WEAK_OWNERS = 2,
  VIRTUAL_ON_ZERO_WEAK = 4
};

static int64_t add_to_count(Guest *guest, unsigned field, int64_t amount) {
  const unsigned size = guest_abi(guest)->long_size;
  const Address count = argument(guest, 0) + word_size(guest) + (uint64_t)(field - 1) * size;
  const int64_t value = signed_of_size(cpu_load(guest_cpu(guest), count, size), size) + amount;
  cpu_store(guest_cpu(guest), count, size, (uint64_t)value);
  return value;
}

static void run_release_weak(Guest *guest) {
  if (add_to_count(guest, SHARED_WEAK_OWNERS, -1) < 0)
    continue_in(guest, virtual_function(guest, argument(guest, 0), VIRTUAL_ON_ZERO_WEAK));
}

static void run_lock_shared(Guest *guest) {
  const bool is_alive = add_to_count(guest, SHARED_OWNERS, 0) >= 0;
  add_to_count(guest, SHARED_OWNERS, is_alive);
  return_word(guest, is_alive ? argument(guest, 0) : 0);
}

#define LIST "_ZNSt8__detail15_List_node_base"
#define POLICY "_ZNKSt8__detail20_Prime_rehash_policy"

const Model container_models[] = {
    IF_MISSING("_ZSt29_Rb_tree_insert_and_rebalancebPSt18_Rb_tree_node_baseS0_RS_",
               run_tree_insert),
    IF_MISSING("_ZSt28_Rb_tree_rebalance_for_erasePSt18_Rb_tree_node_baseRS_", run_tree_erase),
    IF_MISSING("_ZSt18_Rb_tree_{in,de}crementP{,K}St18_Rb_tree_node_base", run_tree_step),
    IF_MISSING(LIST "7_M_hookEPS0_", run_list_hook),
    IF_MISSING(LIST "9_M_unhookEv", run_list_unhook),
    IF_MISSING(LIST "11_M_transferEPS0_S1_", run_list_transfer),
    IF_MISSING(LIST "4swapERS0_S1_", run_list_swap),
    IF_MISSING(LIST "10_M_reverseEv", run_list_reverse),
    ALWAYS("_ZSt11_Hash_bytesPKv{mm,jj,yy}", run_hash_bytes),
    IF_MISSING("_ZNSt3__112__next_primeE" SIZE_T, run_next_prime),
    IF_MISSING(POLICY "11_M_next_bktE" SIZE_T, run_next_buckets),
    IF_MISSING(POLICY "14_M_need_rehashE{mmm,jjj,yyy}", run_need_rehash),
    IF_MISSING("_ZNSt3__119__shared_weak_count14__release_weakEv", run_release_weak),
    IF_MISSING("_ZNSt3__119__shared_weak_count4lockEv", run_lock_shared),
    IF_MISSING("_ZNKSt3__119__shared_weak_count13__get_deleterERKSt9type_info "
               "_ZNSt19_Sp_make_shared_tag5_S_eqERKSt9type_info",
               return_zero),
    IF_MISSING(
        "_ZNSaI{c,w}E{C,D}{1,2}E{v,RKS_} _ZNSt3__1{19__shared_weak,14__shared}_countD{1,2}Ev "
        "_ZNSt10_Sp_locker{C,D}* ?{?0,?1}_Lockit@std@@*",
        return_first_argument),
    END_OF_MODELS};
