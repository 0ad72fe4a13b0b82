// The classes of the signatures in OpRegistry.td, and their table in C++.
// The fields mean what those of lib/OpRegistry/OpInfo.h do.

#ifndef TFGOPT_OP_SIGNATURE_TD
#define TFGOPT_OP_SIGNATURE_TD

include "registry/OpTraits.td"
include "llvm/TableGen/SearchableTable.td"

defvar families = !instances<Family>();

class ArgDef<string n, string t, string number, int d, bit typeList, bit ref> {
  string name = n;
  string typeAttr = t;
  string numberAttr = number;
  int dtype = d;
  bit isTypeList = typeList;
  bit isRef = ref;
  // The attribute that gives the length of a list. Empty for a single tensor.
  string lengthAttr = !if(typeList, t, number);
  string row = "{\"" # n # "\", \"" # t # "\", \"" # number # "\", DType(" # d #
               "), " # !cast<int>(typeList) # ", " # !cast<int>(ref) # "}";
}

class FixedArg<string n, int d> : ArgDef<n, "", "", d, false, false>;
class TypedArg<string n, string t> : ArgDef<n, t, "", 0, false, false>;
class ListArg<string n, string t> : ArgDef<n, t, "", 0, true, false>;
class Times<string number, ArgDef a>
    : ArgDef<a.name, a.typeAttr, number, a.dtype, a.isTypeList, false>;
class Ref<ArgDef a>
    : ArgDef<a.name, a.typeAttr, a.numberAttr, a.dtype, a.isTypeList, true>;

class AttributeDef<string n, string k, string default = "", int allowed = 0,
                   bit property = false> {
  string name = n;
  string kind = k;
  string defaultText = default;
  int allowedDTypes = allowed;
  bit isProperty = property;
  string row = "{\"" # n # "\", \"" # k # "\", R\"~(" # default # ")~\", " #
               allowed # ", " # !cast<int>(property) # "}";
}

class PropertyDef<string n, string k, string default = "", int allowed = 0>
    : AttributeDef<n, k, default, allowed, true>;

// The def of the op X is named Sig_X.
class Signature<list<string> f, list<ArgDef> i, list<ArgDef> o,
                list<AttributeDef> a> {
  list<string> flags = f;
  list<ArgDef> inputs = i;
  list<ArgDef> outputs = o;
  list<AttributeDef> attrs = a;

  string Name = !substr(NAME, !size("Sig_"));
  code Flags = !foldl("0", f, text, flag, text # " | k" # flag);
  code Families = !foldl("0", families, text, family, !if(!match(Name, family.pattern),
      text # " | 1ull << trait::" # !cast<string>(family), text));
  code Inputs = "{" # !interleave(!foreach(x, i, x.row), ", ") # "}";
  code Outputs = "{" # !interleave(!foreach(x, o, x.row), ", ") # "}";
  code Attrs = "{" # !interleave(!foreach(x, a, x.row), ", ") # "}";
}

def kRegistry : GenericTable {
  let FilterClass = "Signature";
  let CppTypeName = "RegistryRow";
  let Fields = ["Name", "Flags", "Families", "Inputs", "Outputs", "Attrs"];
  string TypeOf_Flags = "code";
  string TypeOf_Families = "code";
  string TypeOf_Inputs = "code";
  string TypeOf_Outputs = "code";
  string TypeOf_Attrs = "code";
}

#endif // TFGOPT_OP_SIGNATURE_TD
