/* Generated from playground/viewer by `npm run viewer`. Do not edit. */
"use strict";(()=>{function wt(n,t,e){for(let[s,o]of Object.entries(t))n.setAttribute(s,String(o));return n.append(...e),n}function c(n,t={},...e){
return wt(document.createElement(n),t,e)}function d(n,t={},...e){return wt(document.createElementNS("http://www.w3.org/2\
000/svg",n),t,e)}function T(n){return Math.abs(n)>=Number.MAX_VALUE?n>0?"\u221E":"-\u221E":String(Number(n.toFixed(2)))}
function N(n){return n.toLocaleString("en")}function ot(n,t){return`${N(n)} ${t}${n===1?"":"s"}`}var it=(n,t)=>t.step-n.step||t.place-n.place,Pt={total:(n,t)=>n.g+n.h-(t.g+t.h)||t.g-n.g||it(n,t),estimate:(n,t)=>n.h-t.
h||n.g-t.g||it(n,t),oldest:(n,t)=>it(t,n),newest:(n,t)=>t.step-n.step||n.place-t.place};function O(n){return n.steps.length+
1}function xt(n,t){let e=n.starts.map(([l,u,p],f)=>[l,{state:l,g:u,h:p,parent:null,step:0,place:f}]),s=new Map(e),o=new Map,
a=new Map,i=n.steps.slice(0,t),h=null;for(let[l,u]of i.entries()){u.bound!==void 0&&(s=new Map(e),o.clear(),a.clear());let p=s.
get(u.state)??{...u,parent:null,step:l,place:0};h=p,s.delete(u.state),o.set(u.state,p);for(let[f,[x,R,E]]of u.queued.entries())
n.order==="newest"&&n.bounded!=="total"&&s.get(x)?.step===l+1||s.set(x,{state:x,g:R,h:E,parent:p,step:l+1,place:f});for(let[
f,[x,R,E]]of(u.beyond??[]).entries())a.set(x,{state:x,g:R,h:E,parent:p,step:l+1,place:f})}let r=t>=O(n);return r&&s.delete(
n.path.at(-1)??-1),{count:r?n.expanded:i.length,isResult:r,step:r?null:i.at(-1)??null,current:r?null:h,queue:[...s.values()].
sort(Pt[n.order]),expanded:o,beyond:a}}function K(n){let t=[];for(let e=n;e;e=e.parent)t.push(e.state);return t.reverse()}
function X(n,t){let e=[["beyond",t.beyond.keys()],["expanded",t.expanded.keys()],["queued",t.queue.map(s=>s.state)],["pa\
th",t.isResult?n.path:[]],["current",t.current?[t.current.state]:[]]];return new Map(e.flatMap(([s,o])=>Array.from(o,a=>[
a,s])))}var Z=["beyond","expanded","queued","path","current"];function Q(n,t){return T(n.order==="estimate"?t.h:t.g+t.h)}function G(n){
return new Map([...n.beyond,...n.expanded,...n.queue.map(t=>[t.state,t])])}var D=.62;function B(n,{x:t,y:e},s,o=""){return d("text",{x:t,y:e+.35*s,"font-size":s,class:o},n)}function C(n){return n.
map(({x:t,y:e},s)=>`${s?"L":"M"}${t.toFixed(1)} ${e.toFixed(1)}`).join("")}function Y({x:n,y:t},{width:e,height:s}){return`\
M${(n-e/2).toFixed(2)} ${(t-s/2).toFixed(2)}h${e}v${s}h${-e}z`}function J(n,t,e,s){let[o,a]=[t.x-n.x,t.y-n.y],i=Math.hypot(
o,a);if(i===0)return"";let h=Math.min(e.width/2/Math.abs(o),e.height/2/Math.abs(a),.45),r=f=>({x:n.x+o*f,y:n.y+a*f}),l=r(
1-h),u=r(1-h-s/i),p=f=>({x:u.x-f*a*s/i/2,y:u.y+f*o*s/i/2});return C([r(h),l])+C([p(1),l,p(-1)])}function at(n){let[t,e,s]=[
1,1,1];for(let a of n){t=Math.max(t,a.length);for(let i of a){e=Math.max(e,i.length);for(let h of i)s=Math.max(s,h.length)}}
let o=Math.max(1,s*D*.62+.22);return{width:e*o,height:t,cell:o}}function lt(n,t,e){let s=Math.max(0,...n.map(u=>u.length)),
o=e.height>=9?Math.min(2,e.height/12):0,a={width:e.width-o,height:e.height-o},[i,h,r]=[[],[],[]];for(let[u,p]of n.entries())
for(let[f,x]of p.entries()){let R=t.x+(f+.5-s/2)*e.width,E=t.y+(u+.5-n.length/2)*e.height;x==="#"?h.push(Y({x:R,y:E},e)):
x.trim()&&(i.push(Y({x:R,y:E},a)),r.push(B(x,{x:R,y:E},e.height*(e.height<14?.74:.62))))}let l=[d("path",{class:"tile",d:i.
join("")}),d("path",{class:"wall",d:h.join("")})];return d("g",{},...l,...r)}function ht(n,t,e){let s=at([n]),o=Math.min(
e.width/s.width,e.height/s.height,40),[a,i]=[s.width*o+4,s.height*o+4],h=lt(n,{x:a/2,y:i/2},{width:s.cell*o,height:o});return d(
"svg",{class:"drawing",width:a,height:i,role:"img"},d("title",{},t),h)}var Ht=1024,Nt=110,ct=22,ut=8;function St(n,t){if(n<=Ht)return{first:0,length:n};let e=Math.max(0,t.reduce((o,a)=>Math.min(
o,a),n)-2),s=Math.min(n,t.reduce((o,a)=>Math.max(o,a),0)+3);return{first:e,length:s-e}}function vt(n,t){let e=n.states.flatMap(
i=>i.square?[i.square]:[]),s=i=>e.map(h=>h[i]),[o,a]=[St(t.rows,s(0)),St(t.columns,s(1))];return(i,h)=>{let r=Math.min(i.
width/a.length,i.height/o.length,Nt)*h,l=r>=ut?Math.floor(r):r,[u,p]=[a.length*l,o.length*l],f=([w,y])=>({x:(y-a.first+.5)*
l,y:(w-o.first+.5)*l}),x=w=>{let y=n.states[w]?.square;return y&&f(y)},R=w=>w.flatMap(y=>x(y)??[]),E=(w,y,P)=>d("path",{
class:w,d:y.map(I=>Y(I,{width:P,height:P})).join("")}),$=[d("rect",{class:"floor",width:u,height:p}),d("path",{class:"gr\
id",d:l>=ut?Ct(u,p,l):""}),E("wall",t.walls.map(f),l)],j=Math.max(2,l/14);return{width:u,height:p,place:x,draw(w,y,P){let I=[
...X(w,y)],rt=l>=ut?l-1:Math.max(l,1.5),V=Z.map(g=>{let v=I.filter(S=>S[1]===g).map(S=>S[0]);return E(`fill ${g}`,R(v),rt)}),
_=R(y.isResult?w.path:K(y.current)),b=y.isResult?"route":"way",m=[d("path",{class:b,d:C(_),"stroke-width":j})],A=y.current&&
x(y.current.state);if(A&&y.step&&l>=ct){let g={width:l/2,height:l/2},v=R(y.step.queued.map(([S])=>S)).map(S=>J(A,S,g,l/6));
m.push(d("path",{class:"fresh",d:v.join("")}))}let L=w.isPathWhole?w.path.slice(-1):[];if(m.push(E("start",R(w.starts.map(
([g])=>g)),Math.max(l-3,8))),m.push(E("goal",R(L),Math.max(l-3,8))),l<ct)return[...$,...V,...m];for(let[g,v,S]of l>=1.5*
ct?t.labels:[]){let{x:q,y:U}=f([g,v]),W={x:q-l*.41,y:U-l*.3};P(W)&&m.push(B(S,W,Math.max(9,l*.21),"own"))}let z=new Map,
H=(g,v,S)=>{let q=x(g);q&&P(q)&&z.set(`${q.x} ${q.y}`,[q,v,S])};for(let[g,v]of G(y))H(g,Q(w,v),"rank");if(y.isResult)for(let[
g,v]of w.path.entries())H(v,String(g),"stop");for(let[g,v,S]of z.values()){let q=S==="stop"?.46:.84;S==="stop"&&m.push(d(
"circle",{class:"stop",cx:g.x,cy:g.y,r:l*.27})),m.push(B(v,g,l*Math.min(.36,q/D/v.length),S))}return[...$,...V,...m]}}}}
function Ct(n,t,e){let s=[];for(let o=0;o<=n;o+=e)s.push(`M${o} 0V${t}`);for(let o=0;o<=t;o+=e)s.push(`M0 ${o}H${n}`);return s.
join("")}function Mt(n){return[...[...n.queued,...n.beyond??[]].map(([e,s])=>[e,s-n.g]),...n.known??[]]}function Et(n){let t=new Map;for(let e of n.searches.flatMap(s=>s.steps))for(let[s,o]of Mt(e)){let a=`${e.state} ${s}`;o<
(t.get(a)?.cost??Number.POSITIVE_INFINITY)&&t.set(a,{from:e.state,to:s,cost:o})}return[...t.values()]}function Tt(n,t){let e=n.
states.map(()=>[]);for(let{from:r,to:l}of t)e[r]?.push(l);for(let{path:r}of n.searches)for(let[l,u]of r.slice(1).entries())
e[r[l]??0]?.push(u);let s=new Map(n.searches.flatMap(r=>r.starts.map(([l])=>[l,-1]))),o=r=>(e[r]??[]).filter(l=>!s.has(l)&&
s.set(l,r)),a=[];for(let r=[...s.keys()];r.length>0;r=r.flatMap(o))a.push(r);let i=a.reduce((r,l)=>Math.max(r,l.length),
1),h=new Map;return a.map(r=>{let l=Math.max(1,.6*Math.sqrt(i/r.length))/i,u=r.map(p=>h.get(s.get(p)??-1)??.5);return Bt(
u,l).map((p,f)=>{let x=r[f]??0;return h.set(x,p),[x,p]})})}function Bt(n,t){let e=[];for(let[a,i]of n.entries()){let h={
sum:i-a*t,count:1};for(let r=e.at(-1);r&&r.sum/r.count>h.sum/h.count;r=e.at(-1))h.sum+=r.sum,h.count+=r.count,e.pop();e.
push(h)}let s=a=>Math.max(t/2,Math.min(a,1-(n.length-.5)*t));return e.flatMap(({sum:a,count:i})=>Array(i).fill(s(a/i))).
map((a,i)=>a+i*t)}var jt=40,pt=15,tt=18,Rt=6,mt=12,dt=26,Ft=.48,Gt=1.35,At=32;function Lt(n){let t=Et(n),e=Tt(n,t),s=e.reduce((r,l)=>Math.
max(r,l.length),1),o=at(n.states.flatMap(r=>r.drawing?[r.drawing]:[])),a=r=>r.length>At?`${r.slice(0,At-1)}\u2026`:r,i={
width:0,height:0};for(let{text:r,drawing:l}of n.states){let u=l?o.width*tt:(a(r).length*D+.4)*pt;i.width=Math.max(i.width,
u+2*Rt),i.height=Math.max(i.height,(l?o.height*tt:pt+4)+2*Rt)}let h=(r,l)=>{let[u,p]=l?["width","height"]:["height","wid\
th"],f=r[u]/s/(i[u]+mt);return Math.min(f,r[p]/e.length/(i[p]+dt))};return(r,l)=>{let u=h(r,!0)>=Math.min(h(r,!1),1),p=Math.
min(h(r,u)*l,Gt),f=(b,m,A)=>Math.max(A,b*m*p),[x,R]=u?[f(s,i.width+mt,r.width),f(e.length,i.height+dt,r.height)]:[f(e.length,
i.width+dt,r.width),f(s,i.height+mt,r.height)],E=[];for(let[b,m]of e.entries())for(let[A,L]of m){let z=(b+.5)/e.length,[
H,g]=u?[L,z]:[z,L];E[A]={x:H*x,y:g*R}}let $=b=>E[b]??{x:0,y:0},j=p>=Ft,w=Math.min(Math.max(p*Math.min(i.width,i.height),
3.5),16),y=j?{width:i.width*p,height:i.height*p}:{width:w,height:w},P=(b,m)=>j?J($(b),$(m),y,7*p):C([$(b),$(m)]),I=b=>b.
slice(1).map((m,A)=>P(b[A]??0,m)),rt=n.states.length<=jt?It(t,$,j):[],V=(b,m,A)=>{let[L,{text:z="",drawing:H=void 0}={}]=[
$(b),n.states[b]],g={x:L.x-y.width/2,y:L.y-y.height/2},v={width:o.cell*tt*p,height:tt*p},S=d("g",{class:`node ${m??"unme\
t"}`,"data-state":z},d("rect",{...g,...y,rx:6*p}),H?lt(H,L,v):B(a(z),L,pt*p));return A&&p>=.7&&S.append(B(A,{x:g.x+y.width,
y:g.y},12*p,"badge")),S},_=(b,m,A)=>d("path",{class:`dots ${b}`,"stroke-width":A,d:m.map(L=>`${C([$(L)])}h0`).join("")});
return{width:x,height:R,place:b=>E[b],draw(b,m,A){let[L,z]=[X(b,m),G(m)],H=({parent:M,state:k})=>M?P(M.state,k):"",g=m.step?.
queued.map(([M])=>P(m.step?.state??0,M))??[],v=I(m.isResult?b.path:K(m.current)),S=[...rt,d("path",{class:j?"tree":"tree\
 fine",d:[...z.values()].map(H).join("")}),d("path",{class:m.isResult?"route":"way",d:v.join(""),"stroke-width":3}),d("p\
ath",{class:"fresh",d:g.join("")})],q=[...n.states.keys()].filter(M=>E[M]&&A($(M)));if(j){let M=k=>k&&Q(b,k);return[...S,
...q.map(k=>V(k,L.get(k),M(z.get(k))))]}let U=M=>q.filter(k=>L.get(k)===M),W=M=>M==="current"?w+7:M==="path"?w+3:w,kt=Z.
map(M=>_(M,U(M),W(M)));return[_("unmet",U(),w),...S,...kt]}}}}function It(n,t,e){let s=({from:h,to:r})=>[t(h),t(r)],o=d(
"path",{class:"moves",d:n.map(h=>C([...s(h)])).join("")});if(!e||n.every(h=>T(h.cost)==="1"))return[o];let a=h=>h.from>h.
to&&n.some(({from:r,to:l,cost:u})=>r===h.to&&l===h.from&&T(u)===T(h.cost)),i=h=>{let[r,l]=s(h),u={x:r.x+(l.x-r.x)*.44,y:r.
y+(l.y-r.y)*.44-9};return B(T(h.cost),u,13,"cost")};return[o,...n.filter(h=>h.from!==h.to&&!a(h)).map(i)]}var ft=12,Ot=160,$t=40,et=class{constructor(t,e,s){this.replay=t;this.search=e;this.scenery=s;let o=`The states that ${e.
name} has met`;this.element=c("div",{class:"stage",role:"img","aria-label":o},this.canvas),this.element.addEventListener(
"scroll",()=>this.draw()),this.element.addEventListener("pointermove",a=>this.point(a)),this.observer.observe(this.element,
{box:"border-box"})}replay;search;scenery;element;canvas=d("svg",{"aria-hidden":"true"});observer=new ResizeObserver(()=>this.
layOut());scene=null;frame=null;zoom=1;show(t){this.frame=t,this.follow(),this.draw()}setZoom(t){this.zoom=t,this.layOut()}close(){
this.observer.disconnect()}layOut(){let t={width:this.element.offsetWidth-2*ft,height:this.element.offsetHeight-2*ft};t.
width<=0||t.height<=0||(this.scene=this.scenery(t,this.zoom),this.canvas.setAttribute("width",String(this.scene.width)),
this.canvas.setAttribute("height",String(this.scene.height)),this.follow(),this.draw())}follow(){let t=this.scene?.place(
this.frame?.current?.state??0);!t||this.isWithin(t,-ft)||this.element.scrollTo(t.x-this.element.clientWidth/2,t.y-this.element.
clientHeight/2)}isWithin({x:t,y:e},s){let{scrollLeft:o,scrollTop:a,clientWidth:i,clientHeight:h}=this.element,[r,l]=[t-o,
e-a];return r>=-s&&r<=i+s&&l>=-s&&l<=h+s}draw(){if(!this.scene||!this.frame)return;let t=this.zoom===1?()=>!0:e=>this.isWithin(
e,Ot);this.canvas.replaceChildren(...this.scene.draw(this.search,this.frame,t))}point(t){t.pointerType==="mouse"&&t.buttons===
1&&this.element.scrollBy(-t.movementX,-t.movementY);let e=this.canvas.getBoundingClientRect(),[s,o]=[$t,""];for(let[a,{g:i,
h}]of this.frame?G(this.frame):[]){let r=this.scene?.place(a),l=r?Math.hypot(e.x+r.x-t.clientX,e.y+r.y-t.clientY):$t;l>=
s||(s=l,o=`${this.replay.states[a]?.text}
g = ${T(i)}, h = ${T(h)}, f = ${T(i+h)}`)}this.element.title=o}};var qt=8,gt=12,Dt=120,Vt={total:"lowest f first",estimate:"lowest h first",oldest:"oldest first",newest:"newest first"},
nt=class{constructor(t,e,s){this.replay=t;this.search=e;this.stage=new et(t,e,s),this.rounds=e.steps.flatMap(({bound:u},p)=>u===
void 0?[]:[{time:p+1,bound:u}]),this.path=this.drawnPath();let o=["state","g","h","f"].map(u=>c("th",{scope:"col"},u)),a=c(
"caption",{},`The queue, ${Vt[e.order]}`),i=c("table",{class:"queue"},a,c("thead",{},c("tr",{},...o)),this.queue),h=c("d\
iv",{class:"aside"},this.bounds,this.news,i,this.more),r=c("header",{},c("h2",{},e.name),this.counts),l=c("div",{class:"\
body"},this.stage.element,h);if(this.element=c("section",{class:"panel","aria-label":e.name},r,l,this.path),e.steps.length<
e.expanded){let u=`the first ${N(e.steps.length)} of ${ot(e.expanded,"step")}`;r.after(c("p",{class:"cap"},`This replay \
shows ${u}, and then the result.`))}}replay;search;element;stage;counts=c("span",{class:"counts"});bounds=c("div",{class:"\
bounds"});news=c("div",{class:"news"});queue=c("tbody");more=c("p",{class:"more"});path;rounds;time=-1;show(t){let e=Math.
min(t,O(this.search));if(e===this.time)return;this.time=e;let s=xt(this.search,e);this.stage.show(s);let o=!s.isResult||
this.search.steps.length===this.search.expanded,a=o?s.queue:[];this.counts.textContent=`${N(s.count)} expanded${o?`, ${N(
a.length)} queued`:""}`,this.bounds.replaceChildren(...this.roundsAround(e)),this.news.replaceChildren(...this.tell(s)),
this.queue.replaceChildren(...a.slice(0,qt).map(h=>this.row(h,s)));let i=a.length-qt;this.more.textContent=i>0?`and ${N(
i)} more`:a.length||!o?"":"empty",this.queue.parentElement?.toggleAttribute("hidden",!o),this.path.hidden=!s.isResult||!this.
path.hasChildNodes()}text(t){return this.replay.states[t]?.text??""}row({state:t,g:e,h:s,step:o},a){let i=[e,s,e+s].map(
r=>c("td",{},T(r))),h=c("td",{title:this.text(t)},this.text(t));return c("tr",{class:a.step&&o===a.count?"new":""},h,...i)}roundsAround(t){
if(this.rounds.length===0)return[];let e=Math.max(0,this.rounds.filter(a=>a.time<=t).length-1),s=Math.max(0,Math.min(e-gt/
2,this.rounds.length-gt)),o=this.rounds.slice(s,s+gt).map(({bound:a},i)=>c(s+i===e?"strong":"span",{},T(a)));return[c("s\
mall",{},this.search.bounded==="moves"?"Bound on moves":"Bound on f"),...o]}tell({isResult:t,step:e}){if(t)return[c("p",
{class:"result"},this.search.result)];let s=e?.state??0,o=this.replay.states[s]?.drawing,a=o?[ht(o,this.text(s),{width:150,
height:96})]:[],i=c("code",{},this.text(s));if(!e)return[...a,c("p",{},"The search begins with ",i," in the queue.")];let h=[
`${ot(e.queued.length,"successor")} queued`,e.known&&`${e.known.length} already met`,e.beyond&&`${e.beyond.length} beyon\
d the bound`],r=`g = ${T(e.g)}, h = ${T(e.h)}, f = ${T(e.g+e.h)}`,l=["Expanded ",i,c("br"),r,c("br"),h.filter(Boolean).join(
", ")];return[...a,c("p",{},...l)]}drawnPath(){let{path:t,actions:e}=this.search,s=t.slice(0,Dt).flatMap((o,a)=>{let i=this.
replay.states[o]?.drawing,h=c("small",{},c("b",{},String(a)),` ${e[a-1]??""}`);return i?[c("li",{},ht(i,this.text(o),{width:130,
height:76}),h)]:[]});return s.length>0&&t.length>s.length&&s.push(c("li",{},"\u2026")),c("ol",{class:"path","aria-label":"\
The path"},...s)}};var yt=[1,2,5,20,100,500],_t=30,Ut=256,Wt={first:"M3 3h2v10H3zM13 3v10L6 8z",back:"M11 3v10L4 8z",play:"M4 2v12l10-6z",pause:"\
M3 2h4v12H3zM9 2h4v12H9z",forward:"M5 3v10l7-5z",last:"M11 3h2v10h-2zM3 3v10l7-5z",out:"M2 7h12v2H2z",in:"M2 7h5V2h2v5h5\
v2H9v5H7V9H2z"};function bt(n,t,e){return n.title=t,n.setAttribute("aria-label",t),n.replaceChildren(d("svg",{viewBox:"0\
 0 16 16"},d("path",{d:Wt[e]}))),n}function F(n,t,e){let s=c("button",{type:"button"});return s.addEventListener("click",
e),bt(s,n,t)}var st=class{element;panels;last;slider;position=c("span",{class:"position"});speed=c("select",{"aria-label":"\
Speed"});playButton=F("Play","play",()=>this.togglePlaying());time=0;zoom=1;animation=null;constructor(t){let e=t.board?
vt(t,t.board):Lt(t);this.panels=t.searches.map(r=>new nt(t,r,e)),this.last=Math.max(...t.searches.map(O)),this.slider=c(
"input",{type:"range",min:0,max:this.last,"aria-label":"Step"}),this.slider.addEventListener("input",()=>this.jump(this.
slider.valueAsNumber)),this.speed.append(...yt.map(r=>c("option",{value:r},`${r} a second`))),this.speed.value=String(yt.
find(r=>this.last/r<=_t)??yt.at(-1)),this.playButton.className="play";let s=c("div",{class:"buttons"},F("First step","fi\
rst",()=>this.jump(0)),F("Step back","back",()=>this.jump(this.time-1)),this.playButton,F("Step forward","forward",()=>this.
jump(this.time+1)),F("Result","last",()=>this.jump(this.last))),o=[F("Zoom out","out",()=>this.zoomBy(1/2)),F("Zoom in",
"in",()=>this.zoomBy(2))],a=c("div",{class:"buttons"},this.speed,...o),i=c("div",{class:"controls"},s,this.slider,this.position,
a),h=c("div",{class:"panels"},...this.panels.map(r=>r.element));this.element=c("div",{class:"viewer"},i,h,Kt(t)),this.show(
this.last)}press(t){if(t.target instanceof(t.key===" "?HTMLButtonElement:HTMLInputElement)||t.target===this.speed||t.altKey||
t.ctrlKey||t.metaKey)return;let o={ArrowLeft:()=>this.jump(this.time-1),ArrowRight:()=>this.jump(this.time+1),Home:()=>this.
jump(0),End:()=>this.jump(this.last)," ":()=>this.togglePlaying(),"+":()=>this.zoomBy(2),"-":()=>this.zoomBy(1/2)}[t.key];
o&&(t.preventDefault(),o())}close(){this.pause();for(let t of this.panels)t.stage.close()}jump(t){this.pause(),this.show(
t)}show(t){this.time=Math.max(0,Math.min(t,this.last)),this.slider.valueAsNumber=this.time;let e=this.time===this.last?"\
Result":`Step ${N(this.time)} of ${N(this.last-1)}`;this.position.textContent=e,this.slider.setAttribute("aria-valuetext",
e);for(let s of this.panels)s.show(this.time)}togglePlaying(){if(this.animation!==null){this.pause();return}this.time===
this.last&&this.show(0),bt(this.playButton,"Pause","pause");let[t,e]=[this.time,performance.now()],s=()=>{let o=performance.
now();t+=(o-e)/1e3*Number(this.speed.value),e=o,this.animation=requestAnimationFrame(s),this.show(Math.floor(t)),this.time===
this.last&&this.pause()};s()}pause(){this.animation!==null&&(cancelAnimationFrame(this.animation),this.animation=null,bt(
this.playButton,"Play","play"))}zoomBy(t){this.zoom=Math.max(1,Math.min(this.zoom*t,Ut));for(let e of this.panels)e.stage.
setZoom(this.zoom)}};function Kt({board:n,searches:t}){let s=[["current","just expanded",!0],["queued","in the queue",!0],
["expanded","expanded",!0],["beyond","beyond the bound",t.some(i=>i.bounded)],["path","the path",t.some(i=>i.path.length>
0)],["wall","wall",!!n?.walls.length]].filter(i=>i[2]).map(([i,h])=>c("li",{},c("i",{class:i}),h)),a=`g: cost so far \xB7 h\
: estimate \xB7 f = g + h \xB7 states show ${t.some(i=>i.order==="estimate")?"f, or h in greedy search":"f"}`;return c("\
ul",{class:"legend"},...s,c("li",{},a))}var Xt=JSON.parse(document.getElementById("replay")?.textContent??""),zt=new st(Xt);document.querySelector("main")?.append(
zt.element);document.addEventListener("keydown",n=>zt.press(n));})();
