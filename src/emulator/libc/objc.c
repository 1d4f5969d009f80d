// Objective-C messages. The compiler leaves each class in its object, with a list of its methods
// and a pointer to its superclass, so a message is followed by searching those lists as the runtime
// would. The system's classes are not at hand: of those, only what NSObject does to make and hand
// on an object is modelled.
//
// Deliberately absent: methods that a category or the program adds to a class, and +initialize.
#include "emulator/libc/table.h"

// Words of the runtime's 64-bit structures.
enum {
  CLASS_SUPERCLASS = 1,
  CLASS_DATA = 4,
  DATA_INSTANCE_SIZE = 1,
  DATA_METHODS = 4,
  METHOD_WORDS = 3,
  METHOD_CODE = 2
};

enum {
  CLASS_DATA_FLAGS = 7, // Swift keeps flags in the low bits of that pointer
  DATA_IS_METACLASS = 1,
  LIST_HEADER_SIZE = 8,
  RELATIVE_METHOD_SIZE = 12, // three distances, as linkers write lists for recent systems
  RELATIVE_METHOD_CODE = 8
};

static bool is_at_hand(const Guest *guest, Address class) {
  return guest_target(guest, class).object != NULL;
}

// 0 if the receiver is, or belongs to, a class of the system's.
static Address class_of(Guest *guest, Address receiver) {
  const bool is_readable = is_at_hand(guest, receiver) || guest_block_size(guest, receiver);
  const Address class = is_readable ? load_word(guest, receiver) : 0;
  return is_at_hand(guest, class) ? class : 0;
}

static Address class_data(Guest *guest, Address class) {
  return load_field(guest, class, CLASS_DATA) & ~(Address)CLASS_DATA_FLAGS;
}

static Address load_relative(Guest *guest, Address field) {
  return field + (uint64_t)(int64_t)load_int(guest, field);
}

static Address method_in(Guest *guest, Address list, const char *selector) {
  const bool is_relative = load_int(guest, list) < 0;
  const uint64_t size = is_relative ? RELATIVE_METHOD_SIZE : METHOD_WORDS * word_size(guest);
  const uint32_t count = (uint32_t)load_int(guest, list + 4);
  for (uint32_t i = 0; i < count; i++) {
    const Address method = list + LIST_HEADER_SIZE + i * size;
    const Address name = load_word(guest, is_relative ? load_relative(guest, method) : method);
    guest_spend(guest, 1);
    if (str_equal(read_text(guest, name), selector))
      return is_relative ? load_relative(guest, method + RELATIVE_METHOD_CODE)
                         : load_field(guest, method, METHOD_CODE);
  }
  return 0;
}

static Address find_method(Guest *guest, Address class, const char *selector) {
  for (; is_at_hand(guest, class); class = load_field(guest, class, CLASS_SUPERCLASS)) {
    const Address list = load_field(guest, class_data(guest, class), DATA_METHODS);
    const Address code = list ? method_in(guest, list, selector) : 0;
    if (code)
      return code;
    guest_spend(guest, 1);
  }
  return 0;
}

static Address make_instance(Guest *guest, Address class) {
  const Address size = field_address(guest, class_data(guest, class), DATA_INSTANCE_SIZE);
  const Address object = allocate(guest, (uint32_t)load_int(guest, size));
  store_word(guest, object, class);
  return object;
}

static Address initialize(Guest *guest, Address object) {
  const Address code = find_method(guest, load_word(guest, object), "init");
  const uint64_t arguments[] = {object, constant_text(guest, "init")};
  return code ? guest_call(guest, code, arguments, COUNT_OF(arguments)) : object;
}

static void answer_as_nsobject(Guest *guest, Address receiver, const char *selector) {
  static const char *const identities[] = {"self",        "init",    "retain",
                                           "autorelease", "release", NULL};
  const Address class = class_of(guest, receiver);
  const bool is_class = class && load_int(guest, class_data(guest, class)) & DATA_IS_METACLASS;
  if (!receiver || str_is_any(selector, identities)) {
    return_word(guest, receiver);
  } else if (!class) {
    guest_note_assumption(guest, "that the system's classes change none of the program's memory");
    guest_set_unknown(guest, REGISTER_BIT(guest_platform(guest)->abi->results[0]),
                      "the result of a message to a class that is not at hand");
  } else if (str_equal(selector, "class")) {
    return_word(guest, is_class ? receiver : class);
  } else if (is_class && str_equal(selector, "alloc")) {
    return_word(guest, make_instance(guest, receiver));
  } else if (is_class && str_equal(selector, "new")) {
    return_word(guest, initialize(guest, make_instance(guest, receiver)));
  } else {
    guest_give_up(guest, "sends %s, whose method is not at hand", selector);
  }
}

// The method is entered by a jump, so that it finds all its arguments where the sender put them.
static void send(Guest *guest, Address receiver, Address class, const char *selector) {
  const Address code = find_method(guest, class, selector);
  if (!code) {
    answer_as_nsobject(guest, receiver, selector);
    return;
  }
  const Abi *abi = guest_platform(guest)->abi;
  guest_cpu(guest)->registers[abi->arguments[0]] = receiver;
  guest_cpu(guest)->registers[abi->arguments[1]] = constant_text(guest, selector);
  guest_set_known(guest, REGISTER_BIT(abi->arguments[1]));
  guest_resume(guest, guest_depth(guest), code);
}

// What a class of the system's has returned is unknown, and so is its answer to any message.
static void send_to_first(Guest *guest, const char *selector) {
  const Abi *abi = guest_platform(guest)->abi;
  if (guest_is_unknown(guest, REGISTER_BIT(abi->arguments[0]))) {
    guest_set_unknown(guest, REGISTER_BIT(abi->results[0]), NULL);
    return;
  }
  const Address receiver = argument(guest, 0);
  send(guest, receiver, class_of(guest, receiver), selector);
}

static void run_send(Guest *guest) {
  send_to_first(guest, text_argument(guest, 1));
}

// Apple's clang calls a stub that is named after the selector, "objc_msgSend$count", and has
// shortcuts such as objc_opt_class and objc_retain for the commonest messages.
static void run_named_send(Guest *guest) {
  const char *name = guest_model_name(guest);
  const char *selector = str_after(name, "objc_msgSend$");
  send_to_first(guest, selector ? selector : strrchr(name, '_') + 1);
}

static void run_alloc_init(Guest *guest) {
  send_to_first(guest, "new");
}

static void run_retain(Guest *guest) {
  send_to_first(guest, "self");
}

// The first argument points to the receiver and to the class whose method is running.
static void run_send_to_super(Guest *guest) {
  const Address pair = argument(guest, 0);
  const Address superclass = load_field(guest, load_field(guest, pair, 1), CLASS_SUPERCLASS);
  send(guest, load_word(guest, pair), superclass, text_argument(guest, 1));
}

// Under ARC this is how a global or a field is assigned.
static void run_store_strong(Guest *guest) {
  if (guest_is_unknown(guest, REGISTER_BIT(guest_platform(guest)->abi->arguments[1])))
    guest_forget(guest, argument(guest, 0), word_size(guest), "an object of the system's");
  else
    store_word(guest, argument(guest, 0), argument(guest, 1));
}

const Model objc_models[] = {
    FUNCTION("objc_msgSend", run_send),
    FUNCTION("objc_msgSend$* objc_opt_{class,self,new} objc_alloc", run_named_send),
    FUNCTION("objc_alloc_init", run_alloc_init),
    FUNCTION("objc_{retain,release,autorelease}{,ReturnValue} objc_retainAutorelease{,ReturnValue} "
             "objc_{retain,unsafeClaim}AutoreleasedReturnValue",
             run_retain),
    FUNCTION("objc_msgSendSuper2", run_send_to_super),
    FUNCTION("objc_storeStrong", run_store_strong),
    END_OF_MODELS};
