/* Host types that have no state or methods of their own. Classes written in Clojure extend them,
 * and programs name them in hints, protocols and `instance?`. */
#include "vm/object/builtin.h"

CLASS(Void, "java.lang.Void", "");

STATIC_FIELD(Void, TYPE)
{
    return (Value)CLS(Primitive_void);
}

CLASS(Format, "java.text.Format", "java.io.Serializable java.lang.Cloneable");
CLASS(DateFormat, "java.text.DateFormat", "java.text.Format");
CLASS(Buffer, "java.nio.Buffer", "");
CLASS(Dictionary, "java.util.Dictionary", "");

INTERFACE(BaseStream, "java.util.stream.BaseStream", "java.lang.AutoCloseable");
INTERFACE(Delayed, "java.util.concurrent.Delayed", "java.lang.Comparable");
INTERFACE(ConcurrentNavigableMap, "java.util.concurrent.ConcurrentNavigableMap",
          "java.util.concurrent.ConcurrentMap java.util.NavigableMap");
INTERFACE(Key, "java.security.Key", "java.io.Serializable");
INTERFACE(SecretKey, "javax.crypto.SecretKey", "java.security.Key");
