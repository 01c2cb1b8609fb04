/* The interfaces of java.util's collections, with the few of java.lang that go with them. */
#include "vm/object/class.h"

INTERFACE(Serializable, "java.io.Serializable", "");
INTERFACE(Cloneable, "java.lang.Cloneable", "");
INTERFACE(Comparable, "java.lang.Comparable", "");
INTERFACE(Iterable, "java.lang.Iterable", "");
INTERFACE(Comparator, "java.util.Comparator", "");
INTERFACE(Iterator, "java.util.Iterator", "");
INTERFACE(ListIterator, "java.util.ListIterator", "java.util.Iterator");
INTERFACE(Enumeration, "java.util.Enumeration", "");
INTERFACE(RandomAccess, "java.util.RandomAccess", "");
INTERFACE(JavaCollection, "java.util.Collection", "java.lang.Iterable");
INTERFACE(SequencedCollection, "java.util.SequencedCollection", "java.util.Collection");
INTERFACE(JavaList, "java.util.List", "java.util.SequencedCollection");
INTERFACE(JavaQueue, "java.util.Queue", "java.util.Collection");
INTERFACE(Deque, "java.util.Deque", "java.util.Queue java.util.SequencedCollection");
INTERFACE(JavaSet, "java.util.Set", "java.util.Collection");
INTERFACE(SortedSet, "java.util.SortedSet", "java.util.Set java.util.SequencedCollection");
INTERFACE(NavigableSet, "java.util.NavigableSet", "java.util.SortedSet");
INTERFACE(JavaMap, "java.util.Map", "");
INTERFACE(Map_Entry, "java.util.Map$Entry", "");
INTERFACE(SortedMap, "java.util.SortedMap", "java.util.Map");
INTERFACE(NavigableMap, "java.util.NavigableMap", "java.util.SortedMap");

CLASS(AbstractCollection, "java.util.AbstractCollection", "java.util.Collection");
CLASS(AbstractList, "java.util.AbstractList", "java.util.AbstractCollection java.util.List");
CLASS(AbstractSet, "java.util.AbstractSet", "java.util.AbstractCollection java.util.Set");
CLASS(AbstractQueue, "java.util.AbstractQueue", "java.util.AbstractCollection java.util.Queue");
CLASS(AbstractMap, "java.util.AbstractMap", "java.util.Map");
